import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight, ChevronUp } from 'lucide-react';
import { ContextMenu } from 'radix-ui';
import { type KeyboardEvent, memo, type MouseEvent, type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { PullRequest } from '../../shared/details';
import { selection } from '../frame/navigation';
import type { Repository } from '../frame/repository';
import { focusPage } from '../kit/Scroller';
import { useStore } from '../kit/store';
import { ActionButton } from './ActionButton';
import { type CellProps, COLUMNS } from './columns';
import { nextAction, type Rows, whyNot } from './row-actions';
import { RowMenu } from './RowMenu';
import { extendedTo, NO_SELECTION, only, type Selection, stepFrom, toggled } from './selection';
import type { Line, TableView } from './view';

const LINE_HEIGHT = 34;
const PAGE = 15;
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  j: 1,
  k: -1,
  PageDown: PAGE,
  PageUp: -PAGE,
  End: Infinity,
  Home: -Infinity,
};

interface TableProps {
  repo: Repository;
  lines: Line[];
  selected?: Rows;
  pulls: Map<string, PullRequest>;
  view: TableView;
  onView(change: Partial<TableView>): void;
}

const Cells = memo(function Cells({ row, repo, pull }: CellProps) {
  const action = nextAction(row, repo);
  return (
    <>
      {COLUMNS.map(({ key, Cell }) => (
        <div key={key} role="gridcell" className={`cell ${key}`}>
          <Cell row={row} repo={repo} pull={pull} />
        </div>
      ))}
      <div role="gridcell" className="cell next">
        {action && <ActionButton action={action} rows={[row]} repo={repo} inRow />}
      </div>
    </>
  );
});

function Head({ view, onView }: Pick<TableProps, 'view' | 'onView'>): ReactNode {
  const Direction = view.reversed ? ChevronUp : ChevronDown;
  return (
    <div role="row" aria-rowindex={1} className="line table-head">
      {COLUMNS.map(({ key, title }) => {
        const sorted = view.sort === key;
        const direction = view.reversed ? 'descending' : 'ascending';
        return (
          <div key={key} role="columnheader" className={`cell ${key}`} aria-sort={sorted ? direction : undefined}>
            <button type="button" onClick={() => onView({ sort: key, reversed: sorted && !view.reversed })}>
              {title}
              {sorted && <Direction />}
            </button>
          </div>
        );
      })}
      <div role="columnheader" className="cell next">
        <span className="unseen">Next action</span>
      </div>
    </div>
  );
}

export function Table({ repo, lines, selected, pulls, view, onView }: TableProps): ReactNode {
  const grid = useRef<HTMLDivElement>(null);
  const current = useStore(selection);
  const order = useMemo(() => lines.flatMap((line) => ('row' in line ? line.row.id : [])), [lines]);
  const cursorAt = lines.findIndex((line) => 'row' in line && line.row.id === current.cursor);
  // oxlint-disable-next-line react/incompatible-library -- It warns about React Compiler, which the build does not use.
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => grid.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 8,
    scrollMargin: LINE_HEIGHT,
    scrollPaddingStart: LINE_HEIGHT,
  });
  const drawn = virtualizer.getVirtualItems();

  // Only a new selection scrolls: a new reading must leave the table where it is.
  const scrolledFor = useRef<Selection>(undefined);
  useEffect(() => {
    if (cursorAt < 0 || scrolledFor.current === current) return;
    scrolledFor.current = current;
    virtualizer.scrollToIndex(cursorAt);
  }, [current, cursorAt, virtualizer]);

  useEffect(() => focusPage(grid.current), []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== grid.current) return;
    const { key, shiftKey } = event;
    const commandKey = event.ctrlKey || event.metaKey;
    const to = key in STEPS && !(commandKey && key.length === 1) ? stepFrom(current, STEPS[key]!, order) : undefined;
    if (to !== undefined) {
      if (shiftKey) selection.set(extendedTo(current, to, order));
      else selection.set(commandKey ? { ...current, cursor: to } : only(to));
    } else if (key === ' ' && current.cursor) selection.set(toggled(current, current.cursor));
    else if (key === 'a' && commandKey) selection.set({ ...current, ids: new Set(order) });
    else if (key === 'Escape') selection.set(NO_SELECTION);
    else if (key === 'Enter' && selected && !event.repeat) {
      const action = nextAction(selected[0], repo);
      if (action && selected.length === 1 && !whyNot(action, selected, repo)) action.run(selected, repo);
    } else return;
    event.preventDefault();
  }

  function onMouseDown(event: MouseEvent, id: string): void {
    if ((event.target as Element).closest('button')) return;
    if (event.button === 2) selection.set(current.ids.has(id) ? current : only(id));
    else if (event.shiftKey) selection.set(extendedTo(current, id, order));
    else selection.set(event.ctrlKey || event.metaKey ? toggled(current, id) : only(id));
  }

  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>
        <div
          ref={grid}
          className="table"
          role="grid"
          tabIndex={0}
          data-home-focus
          aria-label="Worktrees"
          aria-multiselectable
          aria-rowcount={lines.length + 1}
          aria-activedescendant={drawn.some(({ index }) => index === cursorAt) ? `line-${cursorAt}` : undefined}
          onKeyDown={onKeyDown}
        >
          <Head view={view} onView={onView} />
          <div role="rowgroup" className="table-body" style={{ height: lines.length * LINE_HEIGHT }}>
            {drawn.map(({ index }) => {
              const line = lines[index]!;
              const place = { role: 'row', 'aria-rowindex': index + 2, style: { top: index * LINE_HEIGHT } };
              if (!('row' in line)) {
                return (
                  <div key="" {...place} className="line group">
                    <div role="gridcell" className="cell">
                      <button
                        type="button"
                        aria-expanded={!view.folded}
                        onClick={() => onView({ folded: !view.folded })}
                      >
                        {view.folded ? <ChevronRight /> : <ChevronDown />}
                        Branches without a worktree <span className="count">{line.branches}</span>
                      </button>
                    </div>
                  </div>
                );
              }
              const { row } = line;
              return (
                <div
                  key={row.id}
                  id={`line-${index}`}
                  {...place}
                  className={`line ${row.worktree ? '' : 'branch-only'} ${index === cursorAt ? 'cursor' : ''}`}
                  aria-selected={current.ids.has(row.id)}
                  onMouseDown={(event) => onMouseDown(event, row.id)}
                >
                  <Cells row={row} repo={repo} pull={row.branch ? pulls.get(row.branch) : undefined} />
                </div>
              );
            })}
          </div>
        </div>
      </ContextMenu.Trigger>
      {selected && <RowMenu rows={selected} repo={repo} />}
    </ContextMenu.Root>
  );
}
