import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useMemo } from 'react';
import type { Row } from '../../shared/status';
import { Shortcut } from '../commands/handlers';
import { useSettings } from '../host/settings';
import { Segments } from '../kit/controls';
import { branchPrefixes, type Scope, SCOPES, type TableView } from './view';

export const FILTER_ID = 'filter';

interface FiltersProps {
  rows: Row[];
  /** The reading goes on, so a count of none is not yet an answer. */
  awaited: boolean;
  view: TableView;
  onView(change: Partial<TableView>): void;
  /** The keyboard leaves the field for the rows. */
  onLeave(): void;
}

export function Filters({ rows, awaited, view, onView, onLeave }: FiltersProps): ReactNode {
  const agentPrefixes = useSettings().data?.agent_branch_prefixes;
  const prefixes = useMemo(() => branchPrefixes(rows, agentPrefixes ?? []), [rows, agentPrefixes]);
  const scopes = Object.entries(SCOPES).map(([value, { label, takes }]) => ({
    value: value as Scope,
    label: (
      <>
        {label} <span className="count">{rows.filter(takes).length || (awaited ? '–' : 0)}</span>
      </>
    ),
  }));

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape' && view.text) onView({ text: '' });
    else if (['Escape', 'Enter', 'ArrowDown'].includes(event.key)) onLeave();
    else return;
    event.preventDefault();
  }

  return (
    <div className="filters">
      <Segments label="Show" value={view.scope} options={scopes} onChange={(scope) => onView({ scope })} />
      <span className="grow" />
      {(prefixes.length > 0 || view.prefix) && (
        <select
          aria-label="Branch prefix"
          value={view.prefix}
          onChange={(event) => onView({ prefix: event.target.value })}
        >
          <option value="">Any prefix</option>
          {prefixes.map(({ prefix, rows: amount }) => (
            <option key={prefix} value={prefix}>
              {prefix} ({amount})
            </option>
          ))}
          {view.prefix && !prefixes.some(({ prefix }) => prefix === view.prefix) && <option>{view.prefix}</option>}
        </select>
      )}
      <label className="search">
        <Search />
        <input
          id={FILTER_ID}
          aria-label="Filter worktrees"
          placeholder="Filter"
          spellCheck={false}
          autoComplete="off"
          value={view.text}
          onChange={(event) => onView({ text: event.target.value })}
          onKeyDown={onKeyDown}
        />
        <Shortcut command="filter" />
      </label>
    </div>
  );
}
