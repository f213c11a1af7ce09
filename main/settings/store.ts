import pLimit from 'p-limit';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { RepositorySettings, Settings } from '../../shared/settings';
import { DEFAULT_SETTINGS } from '../../shared/settings-defaults';
import { dataPath } from '../system/data-folder';
import { makePrivateFolder, readTextIfPresent, realPath, writeJsonAtomically } from '../system/files';

const oneAtATime = pLimit(1);

export function settingsPath(): string {
  return dataPath('settings.json');
}

async function withDefaults(stored: object): Promise<Settings> {
  const { settings } = await import('../../shared/settings');
  const parsed = settings.strict().safeParse({ ...DEFAULT_SETTINGS, ...stored }, { jitless: true });
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map((issue) => [issue.path.join('.'), issue.message].filter(Boolean).join(': '));
  throw new Error(causes.join('; '));
}

/** The file holds only what the user changed, so that better defaults reach everyone else. */
async function readStored(): Promise<{ stored: object; settings: Settings }> {
  try {
    const text = readTextIfPresent(settingsPath());
    if (!text?.trim()) return { stored: {}, settings: DEFAULT_SETTINGS };
    const stored: unknown = JSON.parse(text);
    if (typeof stored !== 'object' || !stored || Array.isArray(stored)) throw new Error('it is not a JSON object');
    return { stored, settings: await withDefaults(stored) };
  } catch (error) {
    throw new AgentwtError(
      'settings_damaged',
      `Cannot read ${settingsPath()}: ${messageOf(error)}`,
      'Correct the file, or move it away to start from the defaults. It has been left as it is.',
    );
  }
}

export async function readSettings(): Promise<Settings> {
  return (await readStored()).settings;
}

/** Stores the top-level settings that `change` returns. */
export function changeSettings(change: (current: Settings) => object): Promise<Settings> {
  return oneAtATime(async () => {
    const { stored, settings } = await readStored();
    const next = { version: DEFAULT_SETTINGS.version, ...stored, ...change(settings) };
    const changed = await withDefaults(next).catch((error: unknown) => {
      throw new AgentwtError('invalid_input', messageOf(error), 'Correct the value. Nothing was saved.');
    });
    makePrivateFolder(dataPath());
    await writeJsonAtomically(settingsPath(), next);
    return changed;
  });
}

/** The settings as they hold for the repository whose primary checkout is `path`. */
export function settingsFor(settings: Settings, path: string): Settings {
  const own: Partial<RepositorySettings> | undefined = settings.repositories.find(
    (repository) => realPath(repository.path) === path,
  );
  return { ...settings, ...own };
}
