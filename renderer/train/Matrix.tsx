import { type CSSProperties, type KeyboardEvent, memo, type ReactNode, useEffect, useRef, useState } from 'react';
import { count } from '../../shared/text';
import { selection, show } from '../frame/navigation';
import type { Repository } from '../frame/repository';
import { useStore } from '../kit/store';
import { baseName } from '../kit/words';
import { showConflict } from './ConflictDialog';
import type { CellKind, MatrixLine } from './model';

export const CELL_WORDS: Record<CellKind | 'clean', string> = {
  committed: 'Commits conflict',
  uncommitted: 'Uncommitted edits conflict',
  unknown: 'Unknown',
  clean: 'Clean',
};

export function Swatch({ kind }: { kind: CellKind | 'clean' }): ReactNode {
  return <span className={`swatch ${kind}`} role="img" aria-label={CELL_WORDS[kind]} />;
}

function cellSize(rows: number): number {
  if (rows <= 12) return 22;
  if (rows <= 32) return 18;
  return rows <= 64 ? 15 : 13;
}

/** The matrix is one stop for the Tab key, and the arrow keys move within it. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const from = event.target as HTMLElement;
  const line = from.parentElement!;
  const next = {
    ArrowLeft: from.previousElementSibling,
    ArrowRight: from.nextElementSibling,
    ArrowUp: line.previousElementSibling?.lastElementChild,
    ArrowDown: line.nextElementSibling?.lastElementChild,
  }[event.key];
  if (!(next instanceof HTMLButtonElement)) return;
  event.preventDefault();
  next.focus();
}

interface Spot {
  line: number;
  column?: number;
}

interface LineProps {
  repo: Repository;
  lines: MatrixLine[];
  index: number;
  lit: boolean;
  onSpot(spot?: Spot): void;
}

const Line = memo(function Line({ repo, lines, index, lit, onSpot }: LineProps) {
  const { row, cells } = lines[index]!;
  const position = row.order?.train_position;
  const spotting = (column?: number) => ({
    onPointerEnter: () => onSpot({ line: index, column }),
    onFocus: () => onSpot({ line: index, column }),
  });
  return (
    <div className={`matrix-line ${lit ? 'lit' : ''}`} style={{ '--at': index } as CSSProperties}>
      {cells.map(({ column, kind, paths }) => {
        const other = lines[column]!.row;
        const words = `${row.label} and ${other.label}: ${CELL_WORDS[kind].toLowerCase()}`;
        return (
          <button
            type="button"
            key={other.id}
            className={`swatch ${kind}`}
            style={{ '--at': column } as CSSProperties}
            tabIndex={-1}
            aria-label={words}
            title={[words, ...paths].join('\n')}
            onClick={() => showConflict(repo, row.id, other.id)}
            {...spotting(column)}
          />
        );
      })}
      <button
        type="button"
        className="matrix-name"
        tabIndex={index === 0 ? 0 : -1}
        title={`${row.label}: ${position ? `lands as number ${position}` : 'does not land'}`}
        onClick={() => show({ repo: repo.path, row: row.id })}
        {...spotting()}
      >
        <span className={`diagonal ${position ? 'lands' : ''}`}>{position ?? '–'}</span>
        <span className="clip">{row.label}</span>
      </button>
    </div>
  );
});

/** Drawn like a mileage chart: each name heads the column below it and ends its own line, so none is turned. */
export function Matrix({ repo, lines }: { repo: Repository; lines: MatrixLine[] }): ReactNode {
  const [spot, setSpot] = useState<Spot>();
  const conflicts = lines.flatMap(({ cells }) => cells).filter(({ kind }) => kind !== 'unknown');
  const files = new Set(conflicts.flatMap(({ paths }) => paths).map(baseName));
  const column = spot && (spot.column ?? spot.line);

  const card = useRef<HTMLDivElement>(null);
  const { sought, cursor } = useStore(selection);
  const hasSelected = lines.some(({ row }) => row.id === cursor);
  const isSought = sought && hasSelected;
  useEffect(() => {
    if (!isSought) return;
    selection.set({ ...selection.get(), sought: false });
    card.current?.scrollIntoView({ block: 'center' });
  }, [isSought]);

  return (
    <div ref={card} aria-current={hasSelected} className={`card matrix-card ${lines.length > 12 ? 'alone' : ''}`}>
      <h3>
        {count(lines.length, 'row')}{' '}
        <span className="muted">· {files.size === 1 ? [...files][0] : count(conflicts.length, 'conflict')}</span>
      </h3>
      <div
        className="matrix"
        style={{ '--cell': `${cellSize(lines.length)}px` } as CSSProperties}
        onKeyDown={moveFocus}
        onPointerLeave={() => setSpot(undefined)}
        onBlur={() => setSpot(undefined)}
      >
        {column !== undefined && <div className="matrix-column" style={{ '--at': column } as CSSProperties} />}
        {lines.map(({ row }, index) => (
          <Line
            key={row.id}
            repo={repo}
            lines={lines}
            index={index}
            lit={index === spot?.line || index === spot?.column}
            onSpot={setSpot}
          />
        ))}
      </div>
    </div>
  );
}
