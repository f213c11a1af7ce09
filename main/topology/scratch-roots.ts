import { homedir, tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { codexHome } from '../holders/agent-folders';
import { isInside, readTextIfPresent } from '../system/files';
import { resolvedPath } from './layout';

/** A folder whose worktrees a tool makes and removes by itself. The temporary folders name no tool. */
interface ScratchRoot {
  path: string;
  tool?: string;
}

const TEMPORARY_FOLDERS = ['/tmp', '/private/tmp', '/var/tmp', '/var/folders', '/private/var/folders'];

function configuredCodexRoots(): string[] {
  try {
    const config = readTextIfPresent(join(codexHome(), 'config.toml')) ?? '';
    const root = /^\s*(?:desktop\.)?"?git-worktree-root"?\s*=\s*(["'])(.+?)\1/m.exec(config)?.[2];
    return root && isAbsolute(root) ? [root] : [];
  } catch {
    // Its worktrees then count as misplaced, which moves nothing by itself.
    return [];
  }
}

function rootsByTool(primary: string): Record<string, string[]> {
  const home = homedir();
  const { XDG_DATA_HOME, BB_DATA_DIR } = process.env;
  return {
    claude: [join(primary, '.claude/worktrees'), join(home, '.claude-worktrees')],
    codex: [join(codexHome(), 'worktrees'), ...configuredCodexRoots()],
    cursor: [join(home, '.cursor/worktrees')],
    conductor: [join(home, 'conductor/workspaces'), join(primary, '.conductor')],
    gemini: [join(primary, '.gemini/worktrees')],
    opencode: [join(XDG_DATA_HOME || join(home, '.local/share'), 'opencode/worktree')],
    copilot: [
      `${primary}.worktrees`,
      join(home, '.copilot/repos/copilot-worktrees'),
      join(home, '.copilot/copilot-worktrees'),
      join(home, '.copilotd/worktrees'),
    ],
    bb: [join(BB_DATA_DIR || join(home, '.bb'), 'plugins/environment-git-worktree/host-data/worktrees')],
  };
}

/** Real paths, the tools' first. A root that holds the repository itself says nothing about its worktrees. */
export function scratchRootsOf(primary: string): ScratchRoot[] {
  const realPrimary = resolvedPath(primary);
  return [
    ...Object.entries(rootsByTool(primary)).flatMap(([tool, paths]) => paths.map((path) => ({ path, tool }))),
    ...[tmpdir(), ...TEMPORARY_FOLDERS].map((path) => ({ path })),
  ]
    .map((root) => ({ ...root, path: resolvedPath(root.path) }))
    .filter(({ path }) => !isInside(realPrimary, path));
}
