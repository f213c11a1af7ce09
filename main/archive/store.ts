import { renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { AgentwtError, messageOf } from '../../shared/errors';
import { shortOid } from '../../shared/text';
import { deleteBranch, deleteBranchSettings, readBranchHead } from '../git/branch-state';
import { placeOf } from '../git/common-dir';
import { readRegistrations } from '../git/worktree-list';
import { usersOfBranch } from '../inventory/branch-use';
import { deleteIfEmpty } from '../system/delete-folder';
import { listFolder, lstatIfPresent } from '../system/files';
import { capture } from './capture';
import { discardEntry } from './discard';
import { draftManifest } from './draft';
import {
  entryFolder,
  type Manifest,
  manifestPath,
  type Member,
  type Moved,
  movesOf,
  readManifest,
  writeManifest,
} from './manifest';
import { moveWithoutReplacing, removeEmptyParents } from './moves';
import { keepReserve, makeArchiveFolder } from './places';
import type { ArchiveRequest } from './request';

export interface Stored {
  manifest: Manifest;
  /** Why a branch that was to be deleted is still there. */
  keptBranches: string[];
}

// Git fails on a worktree list that changes under it, and on a second writer of packed refs or configuration.
const oneAtATime = pLimit(1);

/** Changes when git commits, stages, locks or starts something in the worktree. */
function stampOf(adminDir: string | undefined): string {
  if (!adminDir) return '';
  const files = ['HEAD', 'index', 'logs/HEAD', 'reftable/tables.list'].map((name) =>
    lstatIfPresent(join(adminDir, name)),
  );
  return JSON.stringify([listFolder(adminDir), files.map((stats) => [stats?.mtimeMs, stats?.size])]);
}

async function dropBranch({ git_dir: gitDir, branch, head }: Member): Promise<string | undefined> {
  if (!branch?.delete || !head) return undefined;
  const repo = placeOf(gitDir);
  const kept = `The branch ${branch.name} was kept`;
  try {
    const [user] = usersOfBranch(await readRegistrations(repo), branch.name);
    if (user) return `${kept}: ${user} has checked it out.`;
    await deleteBranch(repo, branch.name, head);
  } catch (error) {
    const now = await readBranchHead(repo, branch.name);
    if (now) return `${kept}: ${now === head ? messageOf(error) : `it has moved on to ${shortOid(now)}.`}`;
  }
  if (branch.settings.length > 0) await deleteBranchSettings(repo, branch.name);
  return undefined;
}

/** Everything has been moved. From here on there is no way back but a restore. */
async function complete(manifest: Manifest): Promise<Stored> {
  const { id, members } = manifest;
  if (!lstatIfPresent(manifestPath(id, 'entry'))) renameSync(manifestPath(id, 'draft'), manifestPath(id, 'entry'));
  const keptBranches: string[] = [];
  for (const member of members) {
    const { admin, worktree, container } = member;
    if (admin) deleteIfEmpty(dirname(admin.from));
    if (worktree && container) removeEmptyParents(worktree, container);
    const kept = await dropBranch(member);
    if (kept) keptBranches.push(kept);
  }
  return { manifest, keptBranches };
}

/**
 * Archives the request as the entry `id`. Journal `id` before the call, and hand it to `settleEntry` if this throws
 * or is interrupted. The `archive` step of `operations/archive-step.ts` does both.
 */
export async function storeEntry(id: string, request: ArchiveRequest): Promise<Stored> {
  const manifest = draftManifest(id, request);
  const stamps = manifest.members.map(({ admin }) => stampOf(admin?.from));
  try {
    makeArchiveFolder(entryFolder(id));
    await writeManifest(manifest, 'draft');
    for (const { to } of movesOf(manifest)) makeArchiveFolder(dirname(to));
    for (const [i, member] of request.members.entries()) await capture(member, manifest.members[i]!);
    await writeManifest(manifest, 'draft');
  } catch (error) {
    const remedy = `Check the repository, and the free space and permissions of ${dirname(entryFolder(id))}.`;
    throw new AgentwtError('archive_failed', `Cannot archive ${request.label}: ${messageOf(error)}.`, remedy);
  }
  keepReserve();

  return oneAtATime(() => {
    for (const { from, to } of movesOf(manifest)) moveWithoutReplacing(from, to);
    const busy = manifest.members.find(({ admin }, i) => stampOf(admin?.to) !== stamps[i]);
    if (!busy) return complete(manifest);
    throw new AgentwtError('changed', `Git was used in ${busy.label} while it was being archived.`, 'Look again.');
  });
}

/** Brings an interrupted `storeEntry` to an end. Undefined means that everything is back where it was. */
export function settleEntry(id: string): Promise<Stored | undefined> {
  return oneAtATime(async () => {
    const entry = readManifest(id);
    if (entry) return complete(entry);
    const draft = readManifest(id, 'draft');
    const moves = draft ? movesOf(draft) : [];
    const isMoved = ({ to }: Moved): boolean => lstatIfPresent(to) !== undefined;
    if (draft && moves.some((move) => isMoved(move) && lstatIfPresent(move.from))) {
      // Something has taken a place since, so the only way is forward.
      for (const { from, to } of moves.filter((move) => !isMoved(move))) moveWithoutReplacing(from, to);
      return complete(draft);
    }
    for (const { from, to } of moves.filter(isMoved).reverse()) moveWithoutReplacing(to, from);
    // With its device away, a folder is in neither place, and only the draft says where it went.
    const astray = moves.find(({ from }) => !lstatIfPresent(dirname(from)));
    if (astray) throw new AgentwtError('not_found', `${dirname(astray.from)} is not there.`, 'Mount its device again.');
    await discardEntry(id);
    return undefined;
  });
}
