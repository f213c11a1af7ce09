import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readBranchReflog, readBranchSettings, usesReftable } from '../git/branch-state';
import { placeOf } from '../git/common-dir';
import { readIgnored } from '../git/ignored-list';
import { isPartialClone, isWhole, keepExisting, readIndexObjects, readWorktreeTips, writePack } from '../git/packs';
import { readCommitPatches, readUncommittedPatches } from '../git/readable-diff';
import { LOCAL_PREFIX } from '../git/refs';
import { makePrivateFolder, readTextIfPresent, unlessMissing } from '../system/files';
import { childPath, walkFolder } from '../system/walk';
import { keepHistory } from './history';
import type { Member } from './manifest';
import type { MemberRequest } from './request';

// FETCH_HEAD names a remote's commits, which are not the worktree's to keep.
const NOT_TEXT_OF_OURS = /^(index|sharedindex\..*|FETCH_HEAD)$/;
const OTHER_STORES = ['modules', 'reftable', 'lfs'];

export function basesOf({ inventory: { trunk }, bases = [] }: MemberRequest): string[] {
  return [...new Set([trunk.local?.head ?? [], trunk.upstream?.head ?? [], ...bases].flat())];
}

export function ignoredFolders(ignored: string[]): string[] {
  return ignored.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
}

function oidsIn(text: string, objectFormat: string): string[] {
  const oid = objectFormat === 'sha1' ? /\b[\da-f]{40}\b/g : /\b[\da-f]{64}\b/g;
  return (text.match(oid) ?? []).filter((match) => /[^0]/.test(match));
}

/** Every object id written anywhere in an admin dir: its reflogs, its own refs, a rebase's autostash, and so on. */
async function scanAdminDir(adminDir: string, objectFormat: string): Promise<string[]> {
  const texts: string[] = [];
  const skipped = OTHER_STORES.map((name) => join(adminDir, name));
  await walkFolder(
    adminDir,
    (folder, entry) => {
      if (!entry.isFile() || (folder === adminDir && NOT_TEXT_OF_OURS.test(String(entry.name)))) return;
      texts.push(unlessMissing(() => readFileSync(childPath(folder, entry.name), 'latin1')) ?? '');
    },
    { enter: (folder) => !skipped.includes(String(folder)) },
  );
  return texts.flatMap((text) => oidsIn(text, objectFormat));
}

async function packObjects(request: MemberRequest, reflog: string, into: string): Promise<string[]> {
  const { inventory, worktree, head } = request;
  const { repo } = inventory;
  const admin = worktree?.adminDir ? placeOf(worktree.adminDir) : undefined;
  const mentioned = [
    ...oidsIn(reflog, repo.objectFormat),
    ...(admin ? await scanAdminDir(admin.cwd, repo.objectFormat) : []),
    ...(admin && usesReftable(repo) ? await readWorktreeTips(admin) : []),
  ];
  const except = basesOf(request);
  const [staged, past] = await Promise.all([
    admin ? readIndexObjects(admin, head) : [],
    keepExisting(
      repo,
      [...new Set(mentioned)].filter((oid) => oid !== head && !except.includes(oid)),
    ),
  ]);
  const pack = async (others: string[]): Promise<string[]> => {
    const tips = [...(head ? [head] : []), ...staged, ...others];
    const from = [join(repo.commonDir, 'objects')];
    const own = tips.filter((oid) => !except.includes(oid));
    await writePack(repo, { into, from, tips: own, except, partial: isPartialClone(repo.config) });
    return [...new Set([...tips, ...except.filter((oid) => mentioned.includes(oid))])];
  };
  return pack(past).catch(async (error: unknown) => {
    // An earlier gc may have taken a part of what only this worktree's refs held. That is lost already.
    const whole = await Promise.all(past.map((oid) => isWhole(repo, oid, except)));
    if (whole.every(Boolean)) throw error;
    return pack(past.filter((_, i) => whole[i]));
  });
}

async function writeDiff(request: MemberRequest, file: string): Promise<void> {
  const { inventory, worktree, head, untracked } = request;
  const bases = basesOf(request);
  const [commits, [staged, unstaged] = []] = await Promise.all([
    head && !bases.includes(head) ? readCommitPatches(inventory.repo, head, bases) : undefined,
    head && untracked && worktree?.exists ? readUncommittedPatches({ cwd: worktree.path }, head) : undefined,
  ]);
  const names = Buffer.from(untracked?.map((path) => `#   ${JSON.stringify(path)}\n`).join('') ?? '');
  const parts = Object.entries({ Commits: commits, Staged: staged, 'Not staged': unstaged, Untracked: names });
  const text = parts.flatMap(([title, body]) => (body?.length ? [Buffer.from(`# ${title}\n`), body] : []));
  writeFileSync(file, Buffer.concat(text));
}

/** Saves all of a member that a rename does not carry, and completes its manifest. It changes no repository. */
export async function capture(request: MemberRequest, member: Member): Promise<void> {
  const { inventory, branch, worktree } = request;
  const { repo } = inventory;
  makePrivateFolder(member.part);
  const exists = branch !== undefined && inventory.refs.has(LOCAL_PREFIX + branch);
  const reflog = exists ? await readBranchReflog(repo, branch) : '';
  if (reflog) writeFileSync(join(member.part, 'branch.reflog'), reflog, 'latin1');

  const work = [
    packObjects(request, reflog, join(member.part, 'objects')),
    exists ? readBranchSettings(repo, branch) : [],
    request.ignored ?? (member.folder && worktree ? readIgnored({ cwd: worktree.path }) : []),
    writeDiff(request, join(member.part, 'changes.diff')),
    member.history && keepHistory(repo, member.history, basesOf(request)),
  ] as const;
  // Nothing may still be writing when a failure is rolled back.
  await Promise.allSettled(work);
  const [tips, settings, ignored] = await Promise.all(work);
  member.tips = tips;
  if (member.branch) member.branch.settings = settings;
  if (member.folder) member.folder.ignored = ignoredFolders(ignored);
  if (repo.shallow)
    member.shallow = oidsIn(readTextIfPresent(join(repo.commonDir, 'shallow')) ?? '', repo.objectFormat);
}
