import { type CSSProperties, type ReactNode, useMemo, useState } from 'react';
import type { Train, Undetermined } from '../../shared/order';
import type { Row } from '../../shared/status';
import { count } from '../../shared/text';
import { show } from '../frame/navigation';
import { labelOf, type Repository } from '../frame/repository';
import { Button } from '../kit/Button';
import { FileName } from '../kit/FileName';
import { baseName } from '../kit/words';
import { showConflict } from './ConflictDialog';
import { CELL_WORDS, Matrix, Swatch } from './Matrix';
import { collisionsOf, kindOf, type Unpredicted } from './model';

const FILES_SHOWN = 8;
const WIDE_MATRIX = 40;

export const CAUSE_WORDS: Record<Undetermined['cause'], string> = {
  merge_driver: 'a merge driver would decide',
  submodule: 'a submodule would decide',
  unreadable: 'it could not be read',
};

function RowChips({ repo, ids }: { repo: Repository; ids: string[] }): ReactNode {
  return (
    <div className="chips">
      {ids.map((row) => (
        <button type="button" key={row} className="chip clip" onClick={() => show({ repo: repo.path, row })}>
          {labelOf(repo, row)}
        </button>
      ))}
    </div>
  );
}

function WithTrunk({ repo, rows }: { repo: Repository; rows: Row[] }): ReactNode {
  return (
    <div className="card list-card">
      <h3>
        Against {labelOf(repo)} <span className="muted">· {count(rows.length, 'conflict')}</span>
      </h3>
      {rows.map(({ id, label, order }) => (
        <button type="button" key={id} className="list-line" onClick={() => showConflict(repo, id)}>
          <Swatch kind={kindOf(order!.trunk_conflict!)} />
          <span className="clip">{label}</span>
          <small className="clip grow">{order!.trunk_conflict!.paths.map(baseName).join(', ')}</small>
        </button>
      ))}
    </div>
  );
}

function Unknowns({ repo, entries }: { repo: Repository; entries: Unpredicted[] }): ReactNode {
  return (
    <div className="card list-card">
      <h3>Cannot be predicted</h3>
      {entries.map(({ row, merge }, index) => (
        <button type="button" key={index} className="list-line" onClick={() => show({ repo: repo.path, row: row.id })}>
          <Swatch kind="unknown" />
          <span className="clip">{merge ? `${row.label} and ${labelOf(repo, merge.row)}` : row.label}</span>
          <small className="clip grow">
            {!merge && row.order ? 'some edits were left out' : CAUSE_WORDS[merge?.cause ?? 'unreadable']}
            {Boolean(merge?.paths.length) && ` · ${merge!.paths.map(baseName).join(', ')}`}
          </small>
        </button>
      ))}
    </div>
  );
}

function Contested({ repo, files }: { repo: Repository; files: Train['contested'] }): ReactNode {
  const [shown, setShown] = useState(FILES_SHOWN);
  return (
    <section className="contested-files" aria-labelledby="contested">
      <div className="section-head">
        <h2 id="contested">Most contested files</h2>
      </div>
      {files.slice(0, shown).map(({ path, rows }) => (
        <details key={path}>
          <summary title={path}>
            <FileName path={path} />
            <small>{count(rows.length, 'row')}</small>
            <span
              className="heat"
              style={{ '--share': `${(100 * rows.length) / files[0]!.rows.length}%` } as CSSProperties}
            />
          </summary>
          <RowChips repo={repo} ids={rows} />
        </details>
      ))}
      {files.length > shown && (
        <Button look="quiet" onClick={() => setShown(files.length)}>
          Show all {files.length}
        </Button>
      )}
    </section>
  );
}

export function Collisions({ repo, train }: { repo: Repository; train: Train }): ReactNode {
  const { rows } = repo.document;
  const { components, withTrunk, unpredicted, clean } = useMemo(() => collisionsOf(rows, train), [rows, train]);
  return (
    <div className={`collisions ${components.some(({ length }) => length > WIDE_MATRIX) ? 'wide' : ''}`}>
      <section className="grow" aria-labelledby="collisions">
        <div className="section-head">
          <h2 id="collisions">Conflict matrix</h2>
          <ul className="legend" aria-label="Legend">
            {Object.entries(CELL_WORDS).map(([kind, words]) => (
              <li key={kind}>
                <span className={`swatch ${kind}`} />
                {words}
              </li>
            ))}
            {components.length > 0 && (
              <>
                <li>
                  <span className="diagonal lands">1</span>
                  Place in the train
                </li>
                <li>
                  <span className="diagonal">–</span>
                  Blocked
                </li>
              </>
            )}
          </ul>
        </div>
        <div className="cards">
          {components.map((lines) => (
            <Matrix key={lines[0]!.row.id} repo={repo} lines={lines} />
          ))}
          {withTrunk.length > 0 && <WithTrunk repo={repo} rows={withTrunk} />}
          {unpredicted.length > 0 && <Unknowns repo={repo} entries={unpredicted} />}
          {clean.length > 0 && (
            <div className="card list-card">
              <h3>
                Clean with every other <span className="muted">· {count(clean.length, 'row')}</span>
              </h3>
              <RowChips repo={repo} ids={clean.map(({ id }) => id)} />
            </div>
          )}
        </div>
      </section>
      {train.contested.length > 0 && <Contested repo={repo} files={train.contested} />}
    </div>
  );
}
