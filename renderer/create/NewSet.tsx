import { type ReactNode, useState } from 'react';
import { toErrorBody } from '../../shared/errors';
import type { SetList, WorktreeSet } from '../../shared/sets';
import { show } from '../frame/navigation';
import { useRead } from '../host/calls';
import { watchedRepositories } from '../host/fleet';
import { Tick } from '../kit/controls';
import { openDialog } from '../kit/Dialog';
import { withMembers } from '../kit/sets';
import { FailureNote, Loading } from '../kit/states';
import { runOperation } from '../operations/run';
import { faultOf, Field, NO_RECORD, RecordFields, recordInput } from './fields';
import { FormDialog } from './FormDialog';

type Candidate = SetList['repositories'][number];

/** A workspace's projects, or outside one the watched repositories. */
function candidatesOf({ workspace, repositories }: SetList): Candidate[] {
  return workspace ? repositories : watchedRepositories().map(({ name, path }) => ({ alias: name, path }));
}

/** The ticks for choosing repositories, and the paths that are ticked. */
function useRepositoryChoice(repo: string, set?: WorktreeSet): [ticks: ReactNode, paths: string[]] {
  const { data: list, error } = useRead('set_list', { repo }, { fresh: true });
  const [picked, setPicked] = useState<Set<string>>();
  if (!list)
    return [
      error ? (
        <FailureNote key="failed" error={toErrorBody(error)} />
      ) : (
        <Loading key="loading">Finding repositories…</Loading>
      ),
      [],
    ];

  const candidates = candidatesOf(list).filter(
    ({ alias }) => !set || (alias !== '.' && !set.members.some((member) => member.alias === alias)),
  );
  const all = candidates.map(({ path }) => path);
  const chosen = picked ?? new Set(set ? [] : list.workspace ? all : [repo]);
  const paths = all.filter((path) => chosen.has(path));
  const pick = (some: string[], on: boolean) => setPicked(withMembers(chosen, some, on));
  const ticks = (
    <div className="create-members card" role="group" aria-label="Repositories">
      <div className="cluster">
        <Tick
          checked={paths.length > 0 && (paths.length === all.length || 'mixed')}
          disabled={all.length === 0}
          onChange={(on) => pick(all, on)}
        >
          <strong>{list.workspace ? 'Projects of the workspace' : 'Watched repositories'}</strong>
        </Tick>
        <small>
          {paths.length} of {all.length}
        </small>
      </div>
      <ul>
        {candidates.map(({ alias, path }) => (
          <li key={path} title={path}>
            <Tick checked={chosen.has(path)} onChange={(on) => pick([path], on)}>
              <span className="clip">{alias === '.' ? 'The workspace itself' : alias}</span>
            </Tick>
          </li>
        ))}
      </ul>
    </div>
  );
  return [ticks, paths];
}

function whyNoName(name: string): string | undefined {
  if (!name) return 'Name the set.';
  return /^[\w-]+$/.test(name) ? undefined : 'A name takes letters, digits, - and _.';
}

function NewSet({ repo }: { repo: string }): ReactNode {
  const [name, setName] = useState('');
  const [branch, setBranch] = useState('');
  const [record, setRecord] = useState(NO_RECORD);
  const [ticks, repositories] = useRepositoryChoice(repo);
  const why = whyNoName(name.trim()) ?? (repositories.length === 0 ? 'Tick a repository.' : faultOf(record));

  function create(): void {
    show({ repo, tab: 'sets' });
    void runOperation({
      name: 'set_create',
      inputs: [{ repo, name: name.trim(), repositories, branch: branch.trim() || undefined, ...recordInput(record) }],
      title: 'New set',
      verb: 'Create',
    });
  }

  return (
    <FormDialog title="New set" verb="Continue" why={why} onSubmit={create}>
      <div className="create-pair">
        <Field first label="Name" placeholder="login" value={name} onChange={setName} />
        <Field label="Branch" placeholder={name.trim() || 'The same as the name'} value={branch} onChange={setBranch} />
      </div>
      {ticks}
      <RecordFields draft={record} onChange={setRecord} />
    </FormDialog>
  );
}

function AddToSet({ repo, set }: { repo: string; set: WorktreeSet }): ReactNode {
  const [ticks, repositories] = useRepositoryChoice(repo, set);
  const title = `Add to ${set.name}`;
  const add = () =>
    void runOperation({ name: 'set_add', inputs: [{ repo, name: set.path, repositories }], title, verb: 'Add' });
  return (
    <FormDialog
      title={title}
      verb="Continue"
      why={repositories.length === 0 ? 'Tick a repository.' : undefined}
      onSubmit={add}
    >
      {ticks}
    </FormDialog>
  );
}

export function showNewSet(repo: string): void {
  openDialog(<NewSet repo={repo} />);
}

export function showAddToSet(repo: string, set: WorktreeSet): void {
  openDialog(<AddToSet repo={repo} set={set} />);
}
