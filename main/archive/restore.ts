import { appendFileSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { addBranchReflog, addBranchSettings, createBranch, pointHeadAt, readBranchHead } from '../git/branch-state';
import { placeOf } from '../git/common-dir';
import { isPartialClone, keepExisting, writePack } from '../git/packs';
import { readRefs } from '../git/refs';
import { readRepositoryFacts, type RepositoryFacts } from '../git/repository';
import type { GitPlace } from '../git/run';
import { readRegistrations } from '../git/worktree-list';
import { readRecord, storedPart, usable, writeRecord } from '../sets/record';
import { lstatIfPresent, realPath, unlessMissing } from '../system/files';
import { type Destination, returnsOf } from './destination';
import { discardEntry } from './discard';
import { type Manifest, type Member, readManifest } from './manifest';
import { moveWithoutReplacing } from './moves';
import { relink } from './relink';

type Repo = RepositoryFacts & GitPlace;
type Target = Destination['members'][number];

/** A gc forgets where the history of commits that it dropped had ended. */
async function restoreShallowEnds(repo: Repo, ends: string[]): Promise<void> {
  const present = new Set(await keepExisting(repo, ends));
  const lines = ends.filter((oid) => !present.has(oid)).map((oid) => `${oid}\n`);
  if (lines.length > 0) appendFileSync(join(repo.commonDir, 'shallow'), lines.join(''));
}

async function restoreObjects(repo: Repo, { part, history, tips, shallow = [] }: Member): Promise<void> {
  await restoreShallowEnds(repo, shallow);
  const from = [part, history ?? []].flat().map((folder) => join(folder, 'objects'));
  await writePack(repo, {
    into: join(repo.commonDir, 'objects'),
    from: from.filter((folder) => lstatIfPresent(folder)),
    tips,
    except: [...new Set((await readRefs(repo)).refs.map(({ head }) => head))],
    partial: isPartialClone(repo.config),
  });
}

async function restoreBranch(repo: Repo, { head, branch, part }: Member, name: string): Promise<void> {
  if (!head || !branch) return;
  const now = await readBranchHead(repo, name);
  const reflog = unlessMissing(() => readFileSync(join(part, 'branch.reflog'), 'latin1')) ?? '';
  if (!now) await createBranch(repo, name, head);
  else if (now !== head) throw new AgentwtError('branch_taken', `The branch ${name} has just moved.`, 'Restore again.');
  await addBranchReflog(repo, name, head, reflog);
  if (branch.delete || !now) await addBranchSettings(repo, name, branch.settings);
}

/** A set that comes back under another name is that set from now on. Meta's own record is never written. */
function renameSetInRecords({ members, loose }: Manifest, destination: Destination): void {
  const places = new Map([
    ...members.map(({ worktree }, i) => [worktree, destination.members[i]!.path] as const),
    ...loose.map(({ from }, i) => [from, realPath(destination.loose[i]!)] as const),
  ]);
  for (const { admin } of members) {
    const record = admin && usable(readRecord(admin.to));
    const set = record?.set && places.get(record.set);
    if (set && set !== record.set) writeRecord(admin!.to, { ...storedPart(record), set });
  }
}

async function register(repo: Repo, member: Member, { path, adminDir, branch }: Target): Promise<void> {
  const { admin, folder, worktree } = member;
  if (!admin || !worktree || !path || !adminDir) return;
  if (lstatIfPresent(admin.to)) {
    if (folder) await relink({ formerPath: worktree, path, adminDir, archivedAdminDir: admin.to });
    moveWithoutReplacing(admin.to, adminDir);
  }
  const listed = (await readRegistrations(repo)).find((registration) => registration.path === path);
  if (!listed) throw new AgentwtError('restore_failed', `Git does not list ${path}.`, 'Run `agentwt repair` on it.');
  if (branch && listed.branch !== branch && listed.branch === member.branch?.name) {
    await pointHeadAt(placeOf(adminDir), branch);
  }
}

/** Whether a restore has taken anything out of the entry yet. */
export function hasBegunToLeave(manifest: Manifest, destination: Destination): boolean {
  return returnsOf(manifest, destination).some(({ from }) => !lstatIfPresent(from));
}

/**
 * Brings an entry back, and then deletes what is left of it. Each part looks first at what is there already, so an
 * interrupted restore is finished by calling this again.
 */
export async function restoreEntry(id: string, destination: Destination): Promise<void> {
  const manifest = readManifest(id);
  if (!manifest) return discardEntry(id);
  // With its device away, a folder would look as if it had come back already.
  const away = returnsOf(manifest, destination).find(({ from }) => !lstatIfPresent(dirname(from)));
  if (away) throw new AgentwtError('not_found', `${dirname(away.from)} is not there.`, 'Mount its device again.');
  const resumed = hasBegunToLeave(manifest, destination);
  const members = await Promise.all(
    manifest.members.map(async (member, i) => {
      const place = placeOf(member.git_dir);
      return { member, target: destination.members[i]!, repo: { ...(await readRepositoryFacts(place)), ...place } };
    }),
  );
  for (const { member, target, repo } of members) {
    await restoreObjects(repo, member);
    if (target.branch && !resumed) await restoreBranch(repo, member, target.branch);
  }
  const adminDirs = new Set(manifest.members.map(({ admin }) => admin?.to));
  for (const { from, to } of returnsOf(manifest, destination)) {
    if (!adminDirs.has(from) && lstatIfPresent(from)) moveWithoutReplacing(from, to);
  }
  renameSetInRecords(manifest, destination);
  for (const { member, target, repo } of members) {
    await register(repo, member, target);
    if ((await keepExisting(repo, member.tips)).length === member.tips.length) continue;
    throw new AgentwtError('restore_failed', `Objects of ${member.label} went missing again.`, 'Let git gc finish.');
  }
  await discardEntry(id);
}
