import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { Opening } from '../../../shared/transport';
import type { LiveFleet } from '../../fleet/live-fleet';
import { asRemembered } from '../../fleet/as-remembered';
import { dataPath } from '../../system/data-folder';
import { makePrivateFolder, readTextIfPresent } from '../../system/files';

// The engine saves what the next launch opens on, and the main process hands it to the window unparsed.
// This is a cache: whatever cannot be read or written only means that the window waits for the engine.

const openingFile = (): string => dataPath('cache', 'opening-v1');
const settingsText = (): string => readTextIfPresent(dataPath('settings.json')) ?? '';

/** Nothing validates the text, so it is used only whole, by the same build of the page, under the same settings. */
function sealOf(build: string, settings: string, text: string): string {
  return createHash('sha1')
    .update(JSON.stringify([build, settings]))
    .update(text)
    .digest('hex');
}

/** An `Opening` as JSON. */
export function recallOpening(build: string): string | undefined {
  try {
    const stored = readFileSync(openingFile(), 'utf8');
    const text = stored.slice(stored.indexOf('\n') + 1);
    return stored.startsWith(sealOf(build, settingsText(), text)) ? text : undefined;
  } catch {
    return undefined;
  }
}

export async function saveOpening(build: string, fleet: LiveFleet): Promise<void> {
  try {
    // Read first, so that a change in between breaks the seal.
    const settings = settingsText();
    const { repositories } = await fleet.snapshot();
    const opening: Opening = { settings: fleet.settings!, repositories: repositories.map(asRemembered) };
    const text = JSON.stringify(opening);
    makePrivateFolder(dataPath('cache'));
    await writeFile(openingFile(), `${sealOf(build, settings, text)}\n${text}`, { mode: 0o600 });
  } catch {}
}
