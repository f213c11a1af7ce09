import { Check, CircleHelp, Copy, GitCommitHorizontal, ShieldAlert, ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { describeProof, describeVerdict } from '../../shared/describe';
import { describeHolder, holdersOf } from '../../shared/holder-words';
import type { Distance, Row } from '../../shared/status';
import { count, shortOid } from '../../shared/text';
import { isBeingRead, labelOf } from '../frame/repository';
import { Age } from '../kit/Age';
import { Button } from '../kit/Button';
import { copy, Copyable } from '../kit/Copyable';
import { Mark } from '../kit/Mark';
import { Prose } from '../kit/Prose';
import { groupBy } from '../kit/sets';
import { Note } from '../kit/states';
import { RESCUE_WORDS } from '../kit/words';
import { BranchWarnings } from '../landing/BranchWarnings';
import { PickButton, PickTick } from '../landing/picking';
import { CAUSE_WORDS } from '../train/Collisions';
import { showConflict } from '../train/ConflictDialog';
import { RecordSection } from '../sets/records';
import { Swatch } from '../train/Matrix';
import { kindOf } from '../train/model';
import { type CellProps, editsInWords } from '../worktrees/columns';
import { HolderMark, Missing, PullRequestTag, VerdictMark } from '../worktrees/marks';
import { isDirty } from '../worktrees/view';
import { DiskUse } from './DiskUse';
import { Diagnostics, Facts, Section } from './Section';

const COMMITS_SHOWN = 8;

function Verdict({ row, repo }: CellProps): ReactNode {
  const awaited = isBeingRead(repo);
  const proofs = [...groupBy(row.contained_in ?? [], ({ commit }) => commit).values()];
  const sentences = new Set([
    describeVerdict(row),
    ...proofs.flatMap(([first, ...same]) => [
      describeProof(first!),
      ...same.map(({ target }) => `The same holds for ${target}.`),
    ]),
  ]);
  return (
    <Section title="Verdict">
      <VerdictMark row={row} awaited={awaited} />
      {(row.verdicts || !awaited) && <p>{[...sentences].join(' ')}</p>}
    </Section>
  );
}

function Holders({ row }: CellProps): ReactNode {
  const holders = holdersOf(row.session);
  if (holders.length === 0) return null;
  return (
    <Section title="Held by">
      {holders.map((holder, index) => (
        <div key={index} className="holder">
          <p>{describeHolder(holder)}</p>
          <div className="cluster muted">
            <HolderMark holder={holder} />
            {holder.waiting_for && <span className="clip">{holder.waiting_for}</span>}
            {holder.since && <Age time={holder.since} />}
          </div>
          {holder.note && <p className="muted">{holder.note}</p>}
          {holder.resume_command && <Copyable text={holder.resume_command} what="resume command" />}
        </div>
      ))}
    </Section>
  );
}

const ONLY_WORDS = { if_first: 'Only if this row lands first.', if_second: 'Only if this row lands second.' };

function Order({ row: { id, order }, repo }: CellProps): ReactNode {
  if (!order) return null;
  const { trunk_conflict, conflicts_with, undetermined = [], train_position, blocking, stacked_on, snapshot } = order;
  const conflicts = [
    ...(trunk_conflict ? [{ ...trunk_conflict, row: undefined, only: undefined }] : []),
    ...conflicts_with,
  ];
  return (
    <Section title="Train">
      <p>
        {train_position && `Lands as number ${train_position}. `}
        {blocking && `Blocked by ${labelOf(repo, blocking.row)}. `}
        {stacked_on && `Builds on ${labelOf(repo, stacked_on)}. `}
        {conflicts.length + undetermined.length === 0 && 'It conflicts with nothing.'}
      </p>
      {conflicts.map((conflict) => (
        <button
          type="button"
          key={conflict.row ?? ''}
          className="clash"
          onClick={() => showConflict(repo, id, conflict.row)}
        >
          <Swatch kind={kindOf(conflict)} />
          <span className="clip">
            {labelOf(repo, conflict.row)} <small>{conflict.uncommitted && 'uncommitted'}</small>
          </span>
          <small className="clip mono">{conflict.paths.join(', ') || conflict.kinds.join(', ')}</small>
          {conflict.only && <small>{ONLY_WORDS[conflict.only]}</small>}
        </button>
      ))}
      {undetermined.map(({ row, cause, paths }) => (
        <Note key={row ?? ''} tone="unknown" icon={CircleHelp} remedy={paths.join(', ')}>
          Unknown against {labelOf(repo, row)}: {CAUSE_WORDS[cause]}.
        </Note>
      ))}
      {snapshot === 'partial' && <Note tone="warn">Some uncommitted edits were left out of these merges.</Note>}
      {snapshot === 'conflicted' && <Note tone="warn">It has unresolved conflicts of its own.</Note>}
    </Section>
  );
}

function Commits({ row, repo }: CellProps): ReactNode {
  const [whole, setWhole] = useState(false);
  const commits = row.verdicts?.unpicked ?? [];
  if (commits.length === 0) return null;
  return (
    <Section title="Commits not landed" amount={commits.filter(({ applied }) => !applied).length}>
      <ol className="brief-list">
        {(whole ? commits : commits.slice(0, COMMITS_SHOWN)).map(({ commit, subject, applied }) => (
          <li key={commit} className={applied ? 'muted' : ''}>
            {applied ? (
              <GitCommitHorizontal className="muted" />
            ) : (
              <PickTick row={row} commit={commit} subject={subject} />
            )}
            <span className="clip grow" title={subject}>
              {subject}
            </span>
            {applied && (
              <Mark icon={Check} tone="landed">
                landed
              </Mark>
            )}
            {applied === null && <Missing awaited={false} brief />}
            <small className="mono">{shortOid(commit)}</small>
          </li>
        ))}
      </ol>
      {!whole && commits.length > COMMITS_SHOWN && (
        <Button look="quiet" onClick={() => setWhole(true)}>
          Show all {commits.length}
        </Button>
      )}
      <PickButton row={row} repo={repo} />
    </Section>
  );
}

const WORK_WORDS = {
  held: 'Something is working on it.',
  recent: 'Nothing holds it, but it is recent.',
  abandoned: '',
};

function Uncommitted({ row, repo }: CellProps): ReactNode {
  const { dirty, uncommitted } = row;
  if (dirty !== null && !isDirty(row)) return null;
  const since = uncommitted?.oldest_change;
  return (
    <Section title="Uncommitted">
      {dirty ? (
        <p>
          {editsInWords(dirty)}
          {since && (
            <span className="muted">
              {' '}
              · oldest <Age time={since} ago />
            </span>
          )}
        </p>
      ) : (
        <Missing awaited={isBeingRead(repo)} />
      )}
      {uncommitted?.standing === 'abandoned' && (
        <Note tone="bad">Abandoned: nothing holds this work, and it exists nowhere else.</Note>
      )}
      {uncommitted && (
        <>
          <p className="muted">
            {WORK_WORDS[uncommitted.standing]} {RESCUE_WORDS}
          </p>
          <div className="cluster">
            <Button
              icon={Copy}
              hint={<code>{uncommitted.remedy}</code>}
              onClick={() => copy(uncommitted.remedy, 'rescue command')}
            >
              Copy the rescue command
            </Button>
          </div>
        </>
      )}
    </Section>
  );
}

function Safety({ row, repo }: CellProps): ReactNode {
  if (isBeingRead(repo) && !row.verdicts) return null;
  if (row.unsafe_reasons.length === 0) {
    return (
      <Section title="Removal">
        <Mark icon={ShieldCheck} tone="good">
          It can be removed safely
        </Mark>
      </Section>
    );
  }
  return (
    <Section title="Why it cannot simply go">
      <ul className="reasons">
        {row.unsafe_reasons.map(({ message }, index) => (
          <li key={index}>
            <ShieldAlert className="muted" />
            <span className="grow">
              <Prose>{message}</Prose>
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Pull({ pull }: CellProps): ReactNode {
  if (!pull) return null;
  return (
    <Section title="Pull request">
      <p>
        <PullRequestTag pull={pull} />{' '}
        <a href={pull.url} target="_blank" rel="noreferrer">
          {pull.title}
        </a>
      </p>
      <p className="muted">
        {pull.checks === null ? 'Its checks are unknown. ' : pull.checks && `Checks are ${pull.checks}. `}
        {!pull.same_head && 'Its head is not that of this branch.'}
      </p>
    </Section>
  );
}

function distanceInWords(distance?: Partial<Distance> | null): string {
  if (!distance) return '';
  const { ahead, behind } = distance;
  return [ahead && `${ahead} ahead`, behind && `${behind} behind`].filter(Boolean).join(', ') || 'level';
}

const PLACE_WORDS: Record<NonNullable<Row['standing']>, string> = {
  primary: 'The primary checkout',
  canonical: 'Where it belongs',
  misplaced: 'Belongs somewhere else',
  detached: 'Anywhere, as it has no branch',
  ephemeral: 'A scratch folder',
  missing: 'Its folder is gone',
};

function About({ row, repo }: CellProps): ReactNode {
  const { from, counts, upstream, head, committed_at, locked, merged_into, dirty } = row;
  const named = (name: string, state: string) => (
    <>
      {name} {state && <span className="muted">· {state}</span>}
    </>
  );
  return (
    <Section title="About">
      <Facts
        facts={{
          Head: head && (
            <>
              <span className="mono">{shortOid(head)}</span>{' '}
              {committed_at && (
                <span className="muted">
                  · <Age time={committed_at} ago />
                </span>
              )}
            </>
          ),
          Trunk: distanceInWords(counts?.default),
          From:
            from === null ? (
              <Missing awaited={isBeingRead(repo)} />
            ) : (
              from && named(from, distanceInWords(counts?.from))
            ),
          Upstream: upstream && named(upstream.name, upstream.gone ? 'gone' : distanceInWords(upstream)),
          'Merged into': merged_into?.join(', '),
          Place: row.standing && PLACE_WORDS[row.standing],
          Disk: row.worktree && row.standing !== 'missing' && <DiskUse repo={repo.path} row={row.id} />,
          Lock: locked === '' ? 'No reason given' : locked,
          Noise: dirty?.noise ? count(dirty.noise, 'untracked file') : undefined,
        }}
      />
    </Section>
  );
}

function RowDiagnostics({ row }: CellProps): ReactNode {
  return <Diagnostics diagnostics={row.diagnostics} />;
}

/** From top to bottom. Each draws nothing where it has nothing to say. */
export const ROW_SECTIONS = [
  BranchWarnings,
  Verdict,
  Holders,
  Order,
  Commits,
  Uncommitted,
  Safety,
  RowDiagnostics,
  Pull,
  RecordSection,
  About,
];
