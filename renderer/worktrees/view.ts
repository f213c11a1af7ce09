import { verdictLabel } from '../../shared/describe';
import type { Row, VerdictState } from '../../shared/status';

/** What looks staged where the branch was moved under the checkout is that move in reverse, and nobody's edit. */
export function isDirty({ dirty, moved_under }: Row): boolean {
  return dirty?.clean === false && (!moved_under || moved_under.edited + dirty.untracked > 0);
}

export function editCount(row: Row): number {
  const { dirty } = row;
  return dirty && isDirty(row) ? dirty.staged + dirty.unstaged + dirty.untracked + dirty.conflicted : 0;
}

/** The head of a row without work is somebody else's commit. */
export function ownSubject({ verdicts, subject }: Row): string | undefined {
  return verdicts && verdicts.state !== 'no_work' ? subject : undefined;
}

export function hasConflict({ order }: Row): boolean {
  return Boolean(order?.trunk_conflict ?? order?.conflicts_with.length);
}

export const SCOPES = {
  all: { label: 'All', takes: (): boolean => true },
  agents: { label: 'Held', takes: (row: Row): boolean => Boolean(row.session) },
  edited: { label: 'Edited', takes: isDirty },
  conflicts: { label: 'Conflicts', takes: hasConflict },
  landed: { label: 'Landed', takes: (row: Row): boolean => row.verdicts?.state === 'integrated' },
};
export type Scope = keyof typeof SCOPES;

const VERDICT_ORDER: VerdictState[] = ['integrated', 'reverted', 'partial', 'pending', 'orphan', 'no_work', 'base'];
const HOLDER_ORDER = ['waiting', 'busy', 'idle', 'running', 'unknown'];

/** Each sort's first direction puts what people look for on top. Rows without a key come last either way. */
const SORT_KEYS = {
  name: (row: Row) => (row.standing === 'primary' ? '' : row.label),
  agent: (row: Row) => (row.session ? HOLDER_ORDER.indexOf(row.session.status) : undefined),
  verdict: (row: Row) => (row.verdicts ? VERDICT_ORDER.indexOf(row.verdicts.state) : undefined),
  commits: (row: Row) => (row.counts?.default ? -row.counts.default.ahead : undefined),
  edits: (row: Row) => -editCount(row) || undefined,
  train: (row: Row) => row.order?.train_position ?? (hasConflict(row) ? Number.MAX_SAFE_INTEGER : undefined),
  age: (row: Row) => (row.committed_at ? -Date.parse(row.committed_at) : undefined),
} satisfies Record<string, (row: Row) => string | number | undefined>;
export type SortKey = keyof typeof SORT_KEYS;

export interface TableView {
  sort: SortKey;
  reversed: boolean;
  scope: Scope;
  text: string;
  prefix: string;
  /** The group of branches without a worktree is folded away. */
  folded: boolean;
}

// By name, because names are known first: rows then stay where they are while the rest fills in.
export const DEFAULT_VIEW: TableView = {
  sort: 'name',
  reversed: false,
  scope: 'all',
  text: '',
  prefix: '',
  folded: false,
};
export const NO_FILTER = { scope: 'all', text: '', prefix: '' } satisfies Partial<TableView>;

export function readView(stored: unknown): TableView {
  const sound = Object.entries(stored ?? {}).filter(
    ([key, value]) => typeof value === typeof DEFAULT_VIEW[key as keyof TableView],
  );
  const view: TableView = { ...DEFAULT_VIEW, ...Object.fromEntries(sound) };
  return Object.hasOwn(SORT_KEYS, view.sort) && Object.hasOwn(SCOPES, view.scope) ? view : DEFAULT_VIEW;
}

function searchText(row: Row): string {
  const { label, branch, standing, tool, session } = row;
  const holder = session ? [session.agent, session.status, session.name] : [];
  return [label, branch, ownSubject(row), standing, tool, verdictLabel(row), ...holder].join(' ').toLowerCase();
}

/** The prefix is about branches, so it keeps detached worktrees. */
export function filterRows(rows: Row[], { scope, text, prefix }: TableView): Row[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  return rows.filter((row) => {
    if (!SCOPES[scope].takes(row) || (row.branch !== undefined && !row.branch.startsWith(prefix))) return false;
    const searched = words.length ? searchText(row) : '';
    return words.every((word) => searched.includes(word));
  });
}

const { compare } = new Intl.Collator('en', { numeric: true });

export function sortRows(rows: Row[], { sort, reversed }: TableView): Row[] {
  const byKey = (a?: string | number, b?: string | number): number => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return (reversed ? -1 : 1) * (typeof a === 'string' ? compare(a, b as string) : a - (b as number));
  };
  return rows
    .map((row) => ({ row, key: SORT_KEYS[sort](row) }))
    .sort((a, b) => byKey(a.key, b.key) || compare(a.row.label, b.row.label))
    .map(({ row }) => row);
}

/** A row, or the heading of the branches without a worktree. */
export type Line = { row: Row } | { branches: number };

export function tableLines(rows: Row[], view: TableView): Line[] {
  const shown = sortRows(filterRows(rows, view), view).map((row) => ({ row }));
  const worktrees = shown.filter(({ row }) => row.worktree);
  const branches = shown.filter(({ row }) => !row.worktree);
  return branches.length ? [...worktrees, { branches: branches.length }, ...(view.folded ? [] : branches)] : worktrees;
}

/** The prefixes in use, most used first: first folders of branch names, and those that agents are known by. */
export function branchPrefixes(rows: Row[], agentPrefixes: string[]): { prefix: string; rows: number }[] {
  const tally = new Map<string, number>();
  for (const { branch = '' } of rows) {
    const prefix = agentPrefixes.find((known) => branch.startsWith(known)) ?? branch.slice(0, branch.indexOf('/') + 1);
    if (prefix) tally.set(prefix, (tally.get(prefix) ?? 0) + 1);
  }
  return [...tally]
    .map(([prefix, amount]) => ({ prefix, rows: amount }))
    .sort((a, b) => b.rows - a.rows || compare(a.prefix, b.prefix));
}
