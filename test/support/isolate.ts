import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const FOREIGN_VARIABLES =
  /^(GIT_|XDG_(CONFIG|DATA|STATE|CACHE)_HOME|CLAUDE|CODEX|META_|DIRENV_|AGENTWT_HOME|BB_DATA_DIR)/;

let current = '';

/** The running test's own empty folder. */
export const sandbox = () => current;

/** Points HOME, git's configuration and the agents' folders at a new sandbox. Returns what removes it. */
export function enterSandbox() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'agentwt-test-')));
  const home = join(root, 'home');
  mkdirSync(home);
  writeFileSync(
    join(home, '.gitconfig'),
    '[user]\nname = Test\nemail = test@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[protocol "file"]\nallow = always\n',
  );
  for (const name of Object.keys(process.env)) if (FOREIGN_VARIABLES.test(name)) delete process.env[name];
  Object.assign(process.env, { HOME: home, AGENTWT_HOME: join(root, 'data'), GIT_CONFIG_NOSYSTEM: '1' });
  current = root;
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}
