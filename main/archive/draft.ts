import { dirname, join } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { dataPath } from '../system/data-folder';
import { isInside, realPath } from '../system/files';
import { containerOf } from '../topology/layout';
import { basesOf, ignoredFolders } from './capture';
import { historyPathOf } from './history';
import { ARCHIVE_VERSION, entryFolder, type Manifest, type Member, type Moved } from './manifest';
import { archiveRootFor, type Surroundings } from './places';
import type { ArchiveRequest, MemberRequest } from './request';

function surroundingsOf({ members, loose = [] }: ArchiveRequest): Surroundings {
  const inventories = [...new Set(members.map(({ inventory }) => inventory))];
  return {
    beside: inventories.map((inventory) => dirname(containerOf(inventory))),
    avoid: [
      ...inventories.flatMap((inventory) => [{ path: containerOf(inventory) }, ...inventory.worktrees]),
      ...loose,
    ].map(({ path }) => path),
    gitDirs: inventories.map(({ repo }) => repo.commonDir),
  };
}

/** Decides where everything will go. It writes nothing. */
export function draftManifest(id: string, request: ArchiveRequest): Manifest {
  const near = surroundingsOf(request);
  const place = (from: string, part: string, name: string): Moved => {
    const root = archiveRootFor(from, near);
    if (root && !isInside(realPath(dataPath()), realPath(from))) return { from, to: join(root, id, part, name) };
    const message = root
      ? `${from} holds Agentwt's own data.`
      : `No folder on the device of ${from} can take its files.`;
    throw new AgentwtError(
      'archive_unwritable',
      message,
      'Point AGENTWT_HOME at a folder beside it, on the same device.',
    );
  };
  const draftMember = (wanted: MemberRequest, i: number): Member => {
    const { inventory, label, worktree, branch, head, deleteBranch = false } = wanted;
    const part = String(i + 1);
    return {
      label,
      repo: inventory.repo.path,
      git_dir: inventory.repo.commonDir,
      part: entryFolder(id, part),
      head,
      branch: branch ? { name: branch, delete: deleteBranch, settings: [] } : undefined,
      worktree: worktree?.path,
      folder: worktree?.exists ? { ...place(worktree.path, part, 'files'), ignored: [] } : undefined,
      admin: worktree?.adminDir ? place(worktree.adminDir, part, 'admin') : undefined,
      container: containerOf(inventory),
      tips: [],
      history: basesOf(wanted).length > 0 ? historyPathOf(inventory.repo, near) : undefined,
    };
  };
  const { operation, label, summary, members, loose = [], locks = [] } = request;
  return {
    version: ARCHIVE_VERSION,
    id,
    home: dataPath('archive'),
    created_at: new Date().toISOString(),
    operation,
    label,
    summary,
    locks: [...new Set([...near.gitDirs, ...locks])],
    members: members.map(draftMember),
    loose: loose.map(({ path, ignored = [] }, i) => ({
      ...place(path, `loose-${i + 1}`, 'files'),
      ignored: ignoredFolders(ignored),
    })),
    slimmed: [],
  };
}
