import type { Inventory } from '../inventory/inventory';
import type { Worktree } from '../inventory/worktrees';

/** A worktree, a branch, or commits that nothing else will hold. */
export interface MemberRequest {
  inventory: Inventory;
  label: string;
  /** Its folder, if that exists, and its admin dir leave their places. It is then no longer registered. */
  worktree?: Worktree;
  /** A restore brings this branch back at `head`. To keep bare commits, give a name that no branch has. */
  branch?: string;
  head?: string;
  /** Only if it still has `head`, and no other worktree has it checked out. */
  deleteBranch?: boolean;
  /** Long-lived commits besides the trunk's, whose history many entries are likely to share. */
  bases?: string[];
  /** The worktree's ignored paths, if they have been read already. */
  ignored?: string[];
  /** The worktree's untracked files, for the diff. Absent: it has no uncommitted work. */
  untracked?: string[];
}

/** What becomes one entry: archived all or none, and restored as a whole. The caller has run the guards. */
export interface ArchiveRequest {
  /** What the archive lists it as. */
  operation: string;
  label: string;
  summary: string;
  members: MemberRequest[];
  /** Files or folders that are no worktree. One may hold members, as a set's folder does. */
  loose?: { path: string; ignored?: string[] }[];
  /** Git dirs or other locks that it belongs to, besides those of its members. */
  locks?: string[];
}
