import type { Row, StatusDocument } from '../../shared/status';

/** One line of the container's tree: a folder, or the place of a worktree. */
export interface TreeLine {
  key: string;
  name: string;
  row?: Row;
  /** For each level down to its own, whether a later line hangs from the same folder. */
  continues: boolean[];
}

export interface Layout {
  atHome: Row[];
  misplaced: Row[];
  broken: Row[];
  /** Those that no migration moves unasked. */
  apart: Row[];
}

export function needsRepair({ diagnostics = [] }: Row): boolean {
  return diagnostics.some(({ code }) => code === 'worktree.missing' || code === 'worktree.stale_registration');
}

export function layoutOf({ rows }: StatusDocument): Layout {
  const layout: Layout = { atHome: [], misplaced: [], broken: [], apart: [] };
  for (const row of rows) {
    if (!row.worktree || row.standing === 'primary') continue;
    if (needsRepair(row)) layout.broken.push(row);
    else if (row.standing === 'canonical') layout.atHome.push(row);
    else layout[row.standing === 'misplaced' && row.expected_path ? 'misplaced' : 'apart'].push(row);
  }
  return layout;
}

/** The rows, and the misplaced worktrees that have to leave before they can arrive, as in a swap. */
export function withThoseInTheWay(rows: Row[], document: StatusDocument): Row[] {
  const within = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);
  const { misplaced } = layoutOf(document);
  const moving = new Map(rows.map((row) => [row.id, row]));
  for (const { expected_path: home = '' } of moving.values()) {
    for (const row of misplaced) if (home && (within(home, row.id) || within(row.id, home))) moving.set(row.id, row);
  }
  return [...moving.values()];
}

/** Each part of a branch's name is a folder. Whatever waits for a worktree comes first. */
export function treeOf(rows: Row[], above: boolean[] = []): TreeLine[] {
  const children = new Map<string, { name: string; rows: Row[]; isFolder: boolean }>();
  for (const row of rows) {
    const parts = row.branch!.split('/');
    const [name, isFolder] = [parts[above.length]!, parts.length > above.length + 1];
    const key = isFolder ? parts.slice(0, above.length + 1).join('/') : `\0${row.id}`;
    if (!children.has(key)) children.set(key, { name, rows: [], isFolder });
    children.get(key)!.rows.push(row);
  }
  const waits = (own: Row[]): number => Number(own.some(({ standing }) => standing !== 'canonical'));
  return [...children]
    .sort(([, a], [, b]) => waits(b.rows) - waits(a.rows) || a.name.localeCompare(b.name, 'en', { numeric: true }))
    .flatMap(([key, { name, rows: own, isFolder }], i) => {
      const continues = [...above, i < children.size - 1];
      return isFolder ? [{ key, name, continues }, ...treeOf(own, continues)] : { key, name, continues, row: own[0] };
    });
}

/** Shortens each path in `text` that lies below the folder which holds the repository. */
export function nearPaths(text: string, repo: string): string {
  const parent = repo.replace(/[^/\\]+$/, '');
  return parent.length > 1 ? ` ${text}`.replaceAll(` ${parent}`, ' ').slice(1) : text;
}
