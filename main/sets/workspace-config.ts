import { join, posix, win32 } from 'node:path';
import { AgentwtError, messageOf } from '../../shared/errors';
import { isInside, readTextIfPresent, realPath } from '../system/files';
import { configFilesIn } from './config-files';

interface WorkspaceConfig {
  /** Each `path` is relative, with `/`, and stays inside the workspace. */
  projects: { name: string; path: string }[];
  worktreesDir?: string;
}

type Mapping = Record<string, unknown>;

function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const own = Array.isArray(value) ? 0 : Object.keys(value).length;
  return Object.values(value).reduce((sum: number, inner) => sum + countKeys(inner), own);
}

async function parse(file: string, text: string): Promise<unknown> {
  if (text.includes('\0')) throw new Error('it is not UTF-8 text');
  if (text.includes('\r') && !text.includes('\n') && /\.ya?ml$/.test(file))
    throw new Error('its lines end with CR alone');
  if (!text.trim()) throw new Error('it is empty');
  if (/\.ya?ml$/.test(file)) return (await import('yaml')).parse(text, { merge: true, logLevel: 'error' });
  const content: unknown = JSON.parse(text);
  // JSON.parse keeps the last of two equal keys, which would hide a project.
  const written = text.match(/"(?:[^"\\]|\\.)*"\s*:?/g)?.filter((token) => token.endsWith(':')).length ?? 0;
  if (written > countKeys(content)) throw new Error('a key appears twice in one object');
  return content;
}

function innerPath(folder: string, written: unknown, what: string): string {
  if (typeof written !== 'string' || !written.trim()) throw new Error(`${what} is not a path`);
  const slashed = written.replaceAll('\\', '/');
  const path = posix.normalize(slashed).replace(/\/$/, '');
  const escapes = win32.isAbsolute(written) || slashed.split('/').includes('..');
  if (escapes || !isInside(realPath(join(folder, path)), folder)) {
    throw new Error(`${what}, ${written}, leaves the workspace${escapes ? '' : ' by a link'}`);
  }
  if (path.toLowerCase().split('/').includes('.git')) throw new Error(`${what}, ${written}, is inside a git dir`);
  return path;
}

function interpret(folder: string, content: unknown): WorkspaceConfig {
  if (!isMapping(content)) throw new Error('it holds no map of settings');
  const listed = content.projects ?? {};
  if (!isMapping(listed)) throw new Error('its `projects` is not a map from names to repositories');
  const projects = Object.entries(listed)
    .map(([name, entry]) => {
      if (entry !== null && typeof entry !== 'string' && !isMapping(entry)) {
        throw new Error(`the project ${name} is neither a URL nor a map`);
      }
      return { name, path: innerPath(folder, (isMapping(entry) && entry.path) || name, `the path of ${name}`) };
    })
    .filter(({ path }) => path !== '.');

  const owners = new Map(projects.map((project) => [project.path, project]));
  for (const project of projects) {
    for (let path = project.path; path !== '.'; path = posix.dirname(path)) {
      const other = owners.get(path) ?? project;
      if (other !== project) throw new Error(`the paths of ${project.name} and ${other.name} overlap`);
    }
  }
  const dir = content.worktrees_dir ?? undefined;
  const worktreesDir = dir === undefined ? undefined : innerPath(folder, dir, '`worktrees_dir`');
  if (worktreesDir === '.') throw new Error('`worktrees_dir` is the workspace itself');
  return { projects, worktreesDir };
}

/** The configuration in the real path `folder`, if it has one. */
export async function readWorkspaceConfig(folder: string): Promise<WorkspaceConfig | undefined> {
  const [file, second] = configFilesIn(folder);
  if (!file) return undefined;
  if (second) throw new AgentwtError('workspace_invalid', `Both ${file} and ${second} exist.`, 'Keep one of them.');
  try {
    return interpret(folder, await parse(file, readTextIfPresent(file) ?? ''));
  } catch (error) {
    throw new AgentwtError('workspace_invalid', `Cannot use ${file}: ${messageOf(error).trim()}`, 'Correct that file.');
  }
}
