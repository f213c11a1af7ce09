import { GitBranch, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo } from 'react';
import { CleanUpOffer } from '../archive/clean-up';
import { useCommands } from '../commands/handlers';
import { DetailPane } from '../detail/DetailPane';
import { selection } from '../frame/navigation';
import { isBeingRead, type Repository } from '../frame/repository';
import { useRemembered } from '../host/settings';
import { Button } from '../kit/Button';
import { focusPage } from '../kit/Scroller';
import { Empty } from '../kit/states';
import { useStore } from '../kit/store';
import { PruneOffer } from '../sets/records';
import { Filters } from './Filters';
import { usePullRequests } from './pull-requests';
import { ROW_ACTIONS, type Rows, whyNot } from './row-actions';
import { only } from './selection';
import { Table } from './Table';
import { NO_FILTER, readView, tableLines, type TableView } from './view';

export function WorktreesTab({ repo }: { repo: Repository }): ReactNode {
  const { rows } = repo.document;
  const [stored, remember] = useRemembered(`table:${repo.path}`);
  const view = useMemo(() => readView(stored), [stored]);
  const changeView = (change: Partial<TableView>) => remember({ ...view, ...change });
  const lines = useMemo(() => tableLines(rows, view), [rows, view]);
  const shown = useMemo(() => lines.flatMap((line) => ('row' in line ? line.row : [])), [lines]);
  const pulls = usePullRequests(repo);

  // Actions take only rows that the table shows, never ones that a filter has hidden since.
  const { ids, cursor, sought } = useStore(selection);
  const chosen = shown.filter(({ id }) => ids.has(id));
  const selected = chosen.length > 0 ? (chosen as Rows) : undefined;

  const reveal = useEffectEvent((id: string) => {
    if (repo.rowsById.has(id) && !selected) changeView({ ...NO_FILTER, folded: false });
    selection.set(only(id));
    focusPage();
  });
  useEffect(() => void (sought && cursor && reveal(cursor)), [sought, cursor]);

  useCommands(
    Object.fromEntries(
      ROW_ACTIONS.map((action) => [
        action.command,
        selected && { run: () => action.run(selected, repo), why: whyNot(action, selected, repo) },
      ]),
    ),
  );

  function enterTable(): void {
    if (!selected && shown[0]) selection.set(only(shown[0].id));
    document.querySelector<HTMLElement>('[role=grid]')?.focus();
  }

  return (
    <div className="worktrees">
      <div className="table-side">
        <Filters rows={rows} awaited={isBeingRead(repo)} view={view} onView={changeView} onLeave={enterTable} />
        {lines.length > 0 && (
          <Table repo={repo} lines={lines} selected={selected} pulls={pulls} view={view} onView={changeView} />
        )}
        {rows.length === 0 && <Empty icon={GitBranch} title="No worktree and no branch yet" />}
        {rows.length > 0 && lines.length === 0 && (
          <Empty
            icon={SearchX}
            title="No row matches"
            actions={<Button onClick={() => changeView(NO_FILTER)}>Clear the filters</Button>}
          />
        )}
        <PruneOffer repo={repo} />
        <CleanUpOffer repo={repo} />
      </div>
      <DetailPane repo={repo} selected={selected} pulls={pulls} />
    </div>
  );
}
