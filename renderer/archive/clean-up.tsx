import { useQueries } from '@tanstack/react-query';
import { BrushCleaning, HardDrive } from 'lucide-react';
import type { ReactNode } from 'react';
import { canCleanUp } from '../../shared/cleanup';
import { count } from '../../shared/text';
import { CommandHint } from '../commands/handlers';
import { type Repository, whyNotFresh } from '../frame/repository';
import { call } from '../host/calls';
import { Button } from '../kit/Button';
import { Mark } from '../kit/Mark';
import { Note } from '../kit/states';
import { type FlowState, tickedItems } from '../operations/flow';
import { runOperation } from '../operations/run';
import { FreeSpace, totalInWords } from './FreeSpace';

/** What the ticked worktrees take on disk. Every listed one is measured once, so that ticking costs nothing. */
function Beforehand({ state }: { state: FlowState }): ReactNode {
  const parts = state.parts.filter(({ report }) => report?.plan.items.length);
  const answers = useQueries({
    queries: parts.map(({ input: { repo }, report }) => {
      const input = { repo, targets: report!.plan.items.map(({ id }) => id) };
      return {
        queryKey: ['disk_use', input],
        queryFn: ({ signal }: { signal: AbortSignal }) => call('disk_use', input, { signal }),
      };
    }),
  });
  if (parts.length === 0) return null;
  const ticked = parts.flatMap((part, index) => {
    const ids = new Set(tickedItems(state, part).map(({ id }) => id));
    const { data, error } = answers[index]!;
    return error
      ? [{ id: '', bytes: null, rebuildable_bytes: null }]
      : (data?.rows.filter(({ id }) => ids.has(id)) ?? []);
  });
  const rebuildable = ticked.map(({ rebuildable_bytes }) => rebuildable_bytes);
  const share = rebuildable.some(Boolean) ? `, of which ${totalInWords(rebuildable)} can be rebuilt` : '';
  return (
    <Note tone="muted" icon={HardDrive}>
      {answers.some(({ isPending }) => isPending)
        ? 'Measuring…'
        : `The ticked worktrees take ${totalInWords(ticked.map(({ bytes }) => bytes))}${share}.`}
    </Note>
  );
}

function Afterwards({ state }: { state: FlowState }): ReactNode {
  const archived = state.parts
    .map(({ input, report }) => ({
      repo: input.repo!,
      ids: report?.results.flatMap(({ archive_id }) => archive_id ?? []) ?? [],
    }))
    .filter(({ ids }) => ids.length > 0);
  const answers = useQueries({
    queries: archived.map(({ repo, ids }) => ({
      queryKey: ['archive_list', repo, ids],
      queryFn: () => call('archive_list', { repo }),
    })),
  });
  if (archived.length === 0) return null;
  const lists = archived.map(({ repo, ids }, index) => ({
    repo,
    entries: answers[index]!.data?.entries.filter(({ id }) => ids.includes(id)) ?? [],
  }));
  const offers = answers.every(({ data }) => data) && (
    <div className="cluster wrap afterwards">
      <FreeSpace lists={lists} which="these" />
    </div>
  );
  return (
    <Note tone="muted" icon={HardDrive} remedy={offers}>
      It is in the archive, so no disk space is freed yet.
    </Note>
  );
}

function DiskSpace({ state }: { state: FlowState }): ReactNode {
  if (state.stage === 'finished') return <Afterwards state={state} />;
  return <Beforehand state={state} />;
}

export function cleanUp(repositories: string[]): void {
  const inputs = repositories.map((repo) => ({ repo }));
  void runOperation({ name: 'clean', inputs, title: 'Clean up what has landed', verb: 'Clean up', Aside: DiskSpace });
}

/** Below the table, so that the rows stay where they are when it appears. */
export function CleanUpOffer({ repo }: { repo: Repository }): ReactNode {
  const landed = repo.document.rows.filter(canCleanUp);
  const worktrees = landed.filter(({ worktree }) => worktree).length;
  const branches = landed.length - worktrees;
  if (landed.length === 0) return null;
  const amounts = [
    worktrees > 0 && count(worktrees, 'worktree'),
    branches > 0 && count(branches, 'branch', 'branches'),
  ];
  return (
    <div className="offer">
      <Mark icon={BrushCleaning} tone="landed" />
      <span className="grow clip">{amounts.filter(Boolean).join(' and ')} landed and can go</span>
      <Button
        look="primary"
        why={whyNotFresh(repo)}
        hint={<CommandHint command="clean" />}
        onClick={() => cleanUp([repo.path])}
      >
        Clean up…
      </Button>
    </div>
  );
}
