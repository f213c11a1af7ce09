import { Boxes, Copy, Folder, Pencil, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { toErrorBody } from '../../shared/errors';
import type { SetMember, WorktreeSet } from '../../shared/sets';
import type { Row } from '../../shared/status';
import { count } from '../../shared/text';
import { showAddToSet } from '../create/NewSet';
import { show } from '../frame/navigation';
import { useRead } from '../host/calls';
import { useFleet } from '../host/fleet';
import { Button } from '../kit/Button';
import { copy } from '../kit/Copyable';
import { Mark, Tag } from '../kit/Mark';
import { FailureNote, Note } from '../kit/states';
import { editsInWords } from '../worktrees/columns';
import { HolderMark, Missing, VerdictMark } from '../worktrees/marks';
import { editCount } from '../worktrees/view';
import { removeSet } from './actions';
import { RecordTags } from './records';

/** Nothing tells us of a change in a repository that is not watched. */
const UNWATCHED_EVERY_MS = 30_000;

interface MemberProps {
  member: SetMember;
  row?: Row | null;
  /** The watched repository that has it as a row. */
  repo?: string;
  awaited: boolean;
}

function Member({ member: { alias, path, branch }, row, repo, awaited }: MemberProps): ReactNode {
  const name = alias === '.' ? 'workspace' : alias;
  return (
    <li className="set-member">
      <span className="cell" title={path}>
        <Folder className="row-icon" />
        {repo ? (
          <button type="button" className="row-name clip" onClick={() => show({ repo, row: path })}>
            {name}
          </button>
        ) : (
          <span className="row-name clip">{name}</span>
        )}
        <span className="row-subject clip">{branch ?? 'detached'}</span>
      </span>
      <span className="cell">{row?.session && <HolderMark holder={row.session} named />}</span>
      <span className="cell">{row ? <VerdictMark row={row} awaited={awaited} /> : <Missing awaited={awaited} />}</span>
      <span className="cell">
        {row?.dirty === null && <Missing awaited={awaited} brief />}
        {row?.dirty?.clean === false && (
          <Mark icon={Pencil} tone="warn" title={editsInWords(row.dirty)}>
            {editCount(row)}
          </Mark>
        )}
      </span>
    </li>
  );
}

export function SetCard({ repo, set, version }: { repo: string; set: WorktreeSet; version: unknown }): ReactNode {
  const { name, path, state, record, members, blockers } = set;
  const fleet = useFleet().data ?? [];
  const live = members.map((member) => {
    const watched = fleet.find(
      ({ document, phase }) => phase === 'complete' && document?.repo.git_common_dir === member.git_common_dir,
    );
    const row = watched?.document?.rows.find(({ id }) => id === member.path);
    return { member, row, repo: row && watched?.path };
  });
  const enabled = live.some(({ row }) => !row);
  const status = useRead(
    'set_status',
    { repo, name: path },
    { enabled, version, againAfter: () => UNWATCHED_EVERY_MS },
  );
  const shown = live.map((one) => ({
    ...one,
    row: one.row ?? status.data?.members.find((read) => read.path === one.member.path)?.row,
  }));

  const states = shown.map(({ row }) => row?.verdicts?.state);
  const landed = states.filter((verdict) => verdict === 'integrated').length;
  const finished = landed > 0 && states.every((verdict) => verdict === 'integrated' || verdict === 'no_work');
  const canGo = finished && shown.every(({ row }) => row?.unsafe_reasons.length === 0);
  return (
    <section className="card set" aria-label={`Set ${name}`}>
      <div className="set-head">
        <span className={`emblem ${finished ? 'landed' : 'info'}`}>
          <Boxes />
        </span>
        <div className="grow">
          <div className="cluster">
            <h2 className="clip">{name}</h2>
            {state !== 'present' && <Tag tone="warn">{state}</Tag>}
            {record?.made_by === 'meta' && <Tag tone="muted">meta</Tag>}
            <RecordTags record={record} />
          </div>
          <small>
            {count(members.length, 'member')}
            {landed > 0 && ` · ${finished ? 'all its work' : landed} landed`}
          </small>
        </div>
        <Button
          look="quiet"
          icon={Copy}
          aria-label={`Copy the path of ${name}`}
          hint={path}
          onClick={() => copy(path, 'path')}
        />
        <Button
          look="quiet"
          icon={Plus}
          why={members.length === 0 ? blockers[0]?.message : undefined}
          onClick={() => showAddToSet(repo, set)}
        >
          Add…
        </Button>
        <Button
          look={canGo ? 'primary' : 'plain'}
          icon={Trash2}
          why={blockers[0]?.message}
          onClick={() => removeSet(repo, set, finished)}
        >
          Remove…
        </Button>
      </div>
      {blockers.map(({ message }) => (
        <Note key={message} tone="warn">
          {message}
        </Note>
      ))}
      {enabled && status.error && <FailureNote error={toErrorBody(status.error)} />}
      <ul>
        {shown.map((one) => (
          <Member key={one.member.path} {...one} awaited={enabled && status.isFetching} />
        ))}
      </ul>
    </section>
  );
}
