import { normalize } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { shellCommand } from '../../shared/text';
import { GitError, type GitPlace, readGit, recordsOf, valueOf } from './run';

export interface RepositoryFacts {
  commonDir: string;
  objectFormat: string;
  shallow: boolean;
  gitVersion: string;
  /** The last value of each key. Section and key names are in lower case. */
  config: Map<string, string>;
}

const OLDEST_GIT = [2, 39] as const;

function isGitAtLeast(version: string, [major, minor]: readonly [number, number]): boolean {
  const [ownMajor = 0, ownMinor = 0] = version.split('.').map(Number);
  return ownMajor > major || (ownMajor === major && ownMinor >= minor);
}

async function readVersion(place: GitPlace): Promise<string> {
  const version = /\d+\.\d+\S*/.exec(valueOf(await readGit(place, ['version'])))?.[0] ?? 'of an unknown version';
  if (isGitAtLeast(version, OLDEST_GIT)) return version;
  throw new AgentwtError('git_too_old', `Git ${version} is too old.`, `Install git ${OLDEST_GIT.join('.')} or newer.`);
}

async function readConfig(place: GitPlace): Promise<Map<string, string>> {
  const fields = recordsOf(await readGit(place, ['config', '--list', '--show-scope', '-z']));
  const config = new Map<string, string>();
  for (let i = 0; i < fields.length; i += 2) {
    // The command scope holds our own overrides.
    if (fields[i] === 'command') continue;
    const [key = '', ...value] = fields[i + 1]!.split('\n');
    config.set(key, value.length > 0 ? value.join('\n') : 'true');
  }
  return config;
}

function explainRefusal(error: unknown, folder: string): unknown {
  if (!(error instanceof GitError)) return error;
  const distrusted = /dubious ownership in repository at '(.*)'/.exec(error.stderr)?.[1];
  if (distrusted) {
    return new AgentwtError(
      'repository_distrusted',
      `Git distrusts ${distrusted}, because another user owns it.`,
      `If you trust it, run: ${shellCommand('git', 'config', '--global', '--add', 'safe.directory', distrusted)}`,
    );
  }
  if (!error.stderr.includes('not a git repository')) return error;
  return new AgentwtError(
    'not_a_repository',
    `${folder} is not in a git repository.`,
    'Run it inside a repository or name one with -C DIR. For a worktree whose repository has moved, run `agentwt repair PATH` there.',
  );
}

export async function readRepositoryFacts(place: GitPlace): Promise<RepositoryFacts> {
  const query = ['--show-object-format', '--is-shallow-repository', '--path-format=absolute', '--git-common-dir'];
  const [version, identity, config] = await Promise.allSettled([
    readVersion(place),
    readGit(place, ['rev-parse', ...query]),
    readConfig(place),
  ]);
  // In this order, each failure explains the ones after it.
  if (version.status === 'rejected') throw version.reason;
  if (identity.status === 'rejected') throw explainRefusal(identity.reason, place.cwd);
  if (config.status === 'rejected') throw config.reason;
  const [objectFormat = '', shallow, ...commonDir] = valueOf(identity.value).split('\n');
  return {
    commonDir: normalize(commonDir.join('\n')),
    objectFormat,
    shallow: shallow === 'true',
    gitVersion: version.value,
    config: config.value,
  };
}

/** The top of the checkout around `place`, if that checkout's git dir is `gitDir`. */
export async function readCheckoutOf(place: GitPlace, gitDir: string): Promise<string | undefined> {
  const result = await readGit(place, ['rev-parse', '--absolute-git-dir', '--show-toplevel'], { accept: 'any' });
  const answer = normalize(valueOf(result));
  return result.code === 0 && answer.startsWith(`${gitDir}\n`) ? answer.slice(gitDir.length + 1) : undefined;
}
