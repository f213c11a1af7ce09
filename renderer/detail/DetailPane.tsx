import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PullRequest } from '../../shared/details';
import { selection } from '../frame/navigation';
import { isBeingRead, type Repository } from '../frame/repository';
import { Button } from '../kit/Button';
import { Copyable } from '../kit/Copyable';
import { ActionButton } from '../worktrees/ActionButton';
import { RowIcon } from '../worktrees/columns';
import { RowTags, VerdictMark } from '../worktrees/marks';
import { actionsFor, type Rows } from '../worktrees/row-actions';
import { NO_SELECTION } from '../worktrees/selection';
import { ownSubject } from '../worktrees/view';
import { Overview } from './Overview';
import { Section } from './Section';
import { ROW_SECTIONS } from './sections';

const ROWS_LISTED = 50;

function Head({ repo, rows }: { repo: Repository; rows: Rows }): ReactNode {
  const row = rows.length === 1 ? rows[0] : undefined;
  // For one row, the path and the resume command have copy buttons of their own.
  const actions = actionsFor(rows, repo).filter(({ command }) => !row || !command.startsWith('copy_'));
  return (
    <div className="detail-head">
      <div className="detail-title">
        <h2 className="grow">
          {row?.label ?? `${rows.length} selected`} {row && <RowTags row={row} />}
        </h2>
        <Button look="quiet" icon={X} aria-label="Clear the selection" onClick={() => selection.set(NO_SELECTION)} />
      </div>
      {row && ownSubject(row) && <p className="muted">{row.subject}</p>}
      {row?.worktree && <Copyable text={row.worktree} what="path" />}
      <div className="cluster wrap">
        {actions.map((action) => (
          <ActionButton key={action.command} action={action} rows={rows} repo={repo} />
        ))}
      </div>
    </div>
  );
}

function Several({ repo, rows }: { repo: Repository; rows: Rows }): ReactNode {
  return (
    <Section title="Rows">
      <ul className="brief-list">
        {rows.slice(0, ROWS_LISTED).map((row) => (
          <li key={row.id}>
            <RowIcon row={row} />
            <span className="clip grow">{row.label}</span>
            <VerdictMark row={row} awaited={isBeingRead(repo)} />
          </li>
        ))}
      </ul>
      {rows.length > ROWS_LISTED && <p className="muted">and {rows.length - ROWS_LISTED} more</p>}
    </Section>
  );
}

interface DetailPaneProps {
  repo: Repository;
  selected?: Rows;
  pulls: Map<string, PullRequest>;
}

export function DetailPane({ repo, selected, pulls }: DetailPaneProps): ReactNode {
  const row = selected?.length === 1 ? selected[0] : undefined;
  const pull = row?.branch ? pulls.get(row.branch) : undefined;
  return (
    <section key={row?.id} className={`detail ${selected ? '' : 'idle'}`} aria-label="Details">
      {selected ? <Head repo={repo} rows={selected} /> : <Overview repo={repo} />}
      {row && ROW_SECTIONS.map((Part, index) => <Part key={index} row={row} repo={repo} pull={pull} />)}
      {selected && !row && <Several repo={repo} rows={selected} />}
    </section>
  );
}
