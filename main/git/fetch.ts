import { join } from 'node:path';
import { lstatIfPresent } from '../system/files';
import { changeGit, type GitPlace, readGit, recordsOf } from './run';

export function remotesOf(config: Map<string, string>): string[] {
  return [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/s.exec(key)?.[1] ?? []);
}

/** Each worktree has a FETCH_HEAD of its own, which a fetch that fails leaves empty. */
export function lastFetchTime(gitDirs: string[]): Date | undefined {
  const times = gitDirs
    .map((dir) => lstatIfPresent(join(dir, 'FETCH_HEAD')))
    .map((stats) => stats?.size && stats.mtimeMs);
  const newest = Math.max(0, ...times.map((time) => time ?? 0));
  return newest > 0 ? new Date(newest) : undefined;
}

/** The remote's refspecs that write to remote-tracking branches or leave some out, or else the usual one. */
async function trackingRefspecs(place: GitPlace, remote: string): Promise<string[]> {
  const listed = await readGit(place, ['config', '-z', '--get-all', `remote.${remote}.fetch`], { accept: [0, 1] });
  const excluding = recordsOf(listed).filter((refspec) => refspec.startsWith('^'));
  const tracking = recordsOf(listed).filter((refspec) => refspec.includes(':refs/remotes/'));
  return [...(tracking.length > 0 ? tracking : [`+refs/heads/*:refs/remotes/${remote}/*`]), ...excluding];
}

/** Updates remote-tracking branches. It deletes no ref and moves no local branch, whatever the configuration says. */
export async function fetchRemotes(place: GitPlace, remotes: string[]): Promise<void> {
  const keepWork = ['--no-prune', '--no-prune-tags', '--no-auto-maintenance', '--no-recurse-submodules'];
  for (const [i, remote] of remotes.entries()) {
    // A mirror's own refspec would overwrite local branches.
    const onlyTracking = ['--refmap=', '--', remote, ...(await trackingRefspecs(place, remote))];
    await changeGit(place, ['fetch', '--quiet', ...keepWork, ...(i > 0 ? ['--append'] : []), ...onlyTracking]);
  }
}
