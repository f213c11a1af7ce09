import { basename, resolve } from 'node:path';
import { LOCAL_PREFIX, readHeadBranch, readRefs, type Ref } from '../git/refs';
import { readCheckoutOf, readRepositoryFacts, type RepositoryFacts } from '../git/repository';
import type { GitPlace } from '../git/run';
import { readRegistrations, type Registration } from '../git/worktree-list';
import { realPath } from '../system/files';
import { decideTrunk, type Trunk } from './trunk';
import { inspectLinkedWorktrees, type Worktree, worktreeAround } from './worktrees';

/** As a `GitPlace`, it runs git on the common dir, outside any checkout. */
export interface Repository extends RepositoryFacts, GitPlace {
  name: string;
  /** The primary checkout, or the git dir where there is none. */
  path: string;
  bare: boolean;
}

/** What git has registered, read afresh. */
export interface Inventory {
  repo: Repository;
  /** The primary first. A bare repository has none. */
  worktrees: Worktree[];
  /** The worktree that the call came from. */
  current?: Worktree;
  /** Local branches, by name. */
  branches: Ref[];
  /** Local and remote-tracking branches, by full name. */
  refs: Map<string, Ref>;
  trunk: Trunk;
  findings: string[];
}

/** With a separate git dir, and in a submodule, git lists the git dir in place of the checkout. */
async function locatePrimary(listed: Registration, facts: RepositoryFacts, place: GitPlace): Promise<Worktree> {
  const primary = { ...listed, primary: true, exists: true, adminDir: facts.commonDir };
  if (listed.path !== facts.commonDir) return primary;
  const configured = facts.config.get('core.worktree');
  const path = configured ? resolve(facts.commonDir, configured) : await readCheckoutOf(place, facts.commonDir);
  if (path) return { ...primary, path };
  return { ...primary, fault: 'git does not record where the checkout of a separate git dir is; call from there' };
}

export async function readInventory(folder: string, signal?: AbortSignal): Promise<Inventory> {
  const place = { cwd: folder, signal };
  const listing = Promise.all([readRegistrations(place), readRefs(place)]);
  // Where the folder cannot be read at all, the facts give the better error.
  listing.catch(() => {});
  const facts = await readRepositoryFacts(place);
  const [[listedFirst, ...linked], { refs: refList, warnings }] = await listing;

  const primary = listedFirst!.bare ? undefined : await locatePrimary(listedFirst!, facts, place);
  const path = primary?.path ?? listedFirst!.path;
  const repo: Repository = {
    ...facts,
    name: basename(path),
    path,
    bare: !primary,
    cwd: facts.commonDir,
    env: { GIT_DIR: facts.commonDir },
    signal,
  };
  const worktrees = [...(primary ? [primary] : []), ...inspectLinkedWorktrees(linked, facts.commonDir)];
  const refs = new Map(refList.map((ref) => [ref.ref, ref]));
  return {
    repo,
    worktrees,
    current: worktreeAround(worktrees, realPath(folder)),
    branches: refList.filter(({ ref, pointsAt }) => ref.startsWith(LOCAL_PREFIX) && !pointsAt),
    refs,
    trunk: decideTrunk(refs, facts.config, primary ? primary.branch : await readHeadBranch(repo)),
    findings: [
      ...warnings.map((warning) => `Git reports: ${warning}`),
      ...worktrees.flatMap(({ path: at, fault }) => (fault ? [`Cannot read the worktree ${at}: ${fault}.`] : [])),
    ],
  };
}
