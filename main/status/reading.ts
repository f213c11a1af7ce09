import type { Settings } from '../../shared/settings';
import type { ReadingPhase, StatusDocument } from '../../shared/status';
import type { WorkEvent } from '../../shared/transport';
import type { ChangesByWorktree } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';

export interface ReadingOptions {
  order?: boolean;
  cache?: boolean;
  /** Put branches without a worktree in the order too. */
  branches?: boolean;
  /** Leave uncommitted edits out of the order, as landing does. */
  committedOnly?: boolean;
  /** Judge only the rows with these ids. */
  only?: string[];
  /** Earlier changes of worktrees that a watcher knows to be untouched, which are then not read again. */
  untouched?: ChangesByWorktree;
  signal?: AbortSignal;
  emit?: (event: WorkEvent) => void;
  /** Takes the document as it stands before it is complete. */
  onPartial?: (document: StatusDocument, phase: ReadingPhase) => void;
}

/** A status document, with the facts that it was made from. */
export interface Reading {
  document: StatusDocument;
  inventory: Inventory;
  changes: ChangesByWorktree;
  /** As they hold for this repository. */
  settings: Settings;
}
