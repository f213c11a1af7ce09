import type { UpstreamState } from '../../shared/topology';
import { type GitPlace, readGit, recordsOf } from './run';

export interface Ref {
  /** The full name, such as `refs/heads/main`. */
  ref: string;
  /** The name without `refs/heads/` or `refs/remotes/`. Git's own short form changes when a tag shares it. */
  name: string;
  head: string;
  /** The full name that a symbolic ref points at. */
  pointsAt?: string;
  upstreamRef?: string;
  upstream?: UpstreamState;
}

export const LOCAL_PREFIX = 'refs/heads/';

export function shortRefName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, '');
}

function parseUpstream(ref: string, track: string): UpstreamState {
  const name = shortRefName(ref);
  if (track === 'gone') return { name, gone: true };
  const distance = (word: string): number => Number(new RegExp(`${word} (\\d+)`).exec(track)?.[1] ?? 0);
  return { name, ahead: distance('ahead'), behind: distance('behind'), gone: false };
}

/** Every local and remote-tracking branch, by name. */
export async function readRefs(place: GitPlace): Promise<{ refs: Ref[]; warnings: string[] }> {
  const format = '%(refname)%00%(objectname)%00%(symref)%00%(upstream)%00%(upstream:track,nobracket)';
  const result = await readGit(place, ['for-each-ref', `--format=${format}`, 'refs/heads', 'refs/remotes']);
  const refs = recordsOf(result, '\n').map((line): Ref => {
    const [ref = '', head = '', pointsAt, upstreamRef, track = ''] = line.split('\0');
    return {
      ref,
      name: shortRefName(ref),
      head,
      ...(pointsAt && { pointsAt }),
      ...(upstreamRef && { upstreamRef, upstream: parseUpstream(upstreamRef, track) }),
    };
  });
  return { refs, warnings: result.stderr.split('\n').filter(Boolean) };
}

export async function refExists(place: GitPlace, name: string): Promise<boolean> {
  return (await readGit(place, ['rev-parse', '--quiet', '--verify', name], { accept: [0, 1] })).code === 0;
}

/** The branch that HEAD names, whether or not it has a commit yet. */
export async function readHeadBranch(place: GitPlace): Promise<string | undefined> {
  const [ref] = recordsOf(await readGit(place, ['symbolic-ref', '--quiet', 'HEAD'], { accept: [0, 1] }), '\n');
  return ref && shortRefName(ref);
}

/** The full names of the local branches whose heads are in the history of `commit`. */
export async function readReachableBranches(place: GitPlace, commit: string): Promise<Set<string>> {
  const result = await readGit(place, ['for-each-ref', '--format=%(refname)', `--merged=${commit}`, 'refs/heads']);
  return new Set(recordsOf(result, '\n'));
}
