import pLimit from 'p-limit';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { RepositorySettings, Settings } from '../../shared/settings';
import { DEFAULT_SETTINGS } from '../../shared/settings-defaults';
import { dataPath } from '../system/data-folder';
import { fromHome, makePrivateFolder, readTextIfPresent, realPath, writeJsonAtomically } from '../system/files';

const oneAtATime = pLimit(1);

export function settingsPath(): string {
  return dataPath('settings.json');
}

function damaged(cause: string): AgentwtError {
  return new AgentwtError(
    'settings_damaged',
    `Cannot read ${settingsPath()}: ${cause}`,
    'Correct the file, or move it away to start from the defaults. It has been left as it is.',
  );
}

/** By the empty list that stands in for it, why a `queued_branches` could not be read. */
const queueFaults = new WeakMap<string[], string>();

/** With `lenient`, a `queued_branches` that cannot be read is empty: it only adds a warning, and no guard rests on it. */
async function withDefaults(stored: object, lenient = false): Promise<Settings> {
  const { settings } = await import('../../shared/settings');
  const { queued_branches: queue, repositories } = settings.shape;
  const queued_branches = !lenient
    ? queue
    : queue.catch(({ value }) => {
        const none: string[] = [];
        queueFaults.set(none, `queued_branches is ${JSON.stringify(value)}, not a list such as ["main"]`);
        return none;
      });
  // Strict at both levels, or a misspelt `check_command` would let a train land unchecked.
  const repository = repositories.element.extend({ queued_branches: queued_branches.optional() }).strict();
  const schema = settings.extend({ queued_branches, repositories: repository.array() }).strict();
  const parsed = schema.safeParse({ ...DEFAULT_SETTINGS, ...stored }, { jitless: true });
  if (parsed.success) {
    for (const own of parsed.data.repositories) if (own.path.startsWith('~')) own.path = fromHome(own.path);
    return parsed.data;
  }
  const causes = parsed.error.issues.map((issue) => [issue.path.join('.'), issue.message].filter(Boolean).join(': '));
  throw new Error(causes.join('; '));
}

/** The file holds only what the user changed, so that better defaults reach everyone else. */
async function readStored(): Promise<{ stored: object; settings: Settings }> {
  let text = '';
  try {
    text = readTextIfPresent(settingsPath()) ?? '';
    if (!text.trim()) return { stored: {}, settings: DEFAULT_SETTINGS };
    if (text.includes('\0')) throw new Error('it is not saved as UTF-8');
    const stored: unknown = JSON.parse(text);
    if (typeof stored !== 'object' || !stored || Array.isArray(stored)) throw new Error('it is not a JSON object');
    return { stored, settings: await withDefaults(stored, true) };
  } catch (error) {
    const onLine = (_match: string, at: string): string => `on line ${text.slice(0, Number(at)).split('\n').length}`;
    throw damaged(messageOf(error).replace(/at position (\d+).*/, onLine));
  }
}

/** What was passed over in reading these settings, in words. */
export function settingsFindings({ queued_branches }: Settings): string[] {
  const fault = queueFaults.get(queued_branches);
  return fault ? [`No branch is marked as queued. In ${settingsPath()}, ${fault}.`] : [];
}

export async function readSettings(): Promise<Settings> {
  return (await readStored()).settings;
}

/** The window and the command line share the file, and neither may undo what the other has just saved. */
function inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
  return oneAtATime(async () => {
    const { takeLocks } = await import('../operations/lock');
    const release = await takeLocks([settingsPath()], 'settings', { cwd: dataPath() });
    return work().finally(release);
  });
}

/** Stores the top-level settings that `change` returns. */
export function changeSettings(change: (current: Settings) => object): Promise<Settings> {
  return inTurn(async () => {
    const { stored, settings } = await readStored();
    const changes = change(settings);
    await withDefaults(changes).catch((error: unknown) => {
      throw new AgentwtError('invalid_input', messageOf(error), 'Correct the value. Nothing was saved.');
    });
    // The new list is made from the one that was read, so it would replace the user's text with its stand-in.
    const [fault] = settings.repositories.flatMap(({ queued_branches = [] }) => queueFaults.get(queued_branches) ?? []);
    if (fault && 'repositories' in changes) throw damaged(`a repository's ${fault}`);
    const next = { version: DEFAULT_SETTINGS.version, ...stored, ...changes };
    makePrivateFolder(dataPath());
    await writeJsonAtomically(settingsPath(), next);
    return withDefaults(next, true);
  });
}

/** The settings as they hold for the repository whose primary checkout is `path`. */
export function settingsFor(settings: Settings, path: string): Settings {
  const own: Partial<RepositorySettings> | undefined = settings.repositories.find(
    (repository) => realPath(repository.path) === path,
  );
  return { ...settings, ...own };
}
