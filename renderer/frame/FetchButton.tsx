import { useMutation } from '@tanstack/react-query';
import { CloudDownload, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WatchedRepository } from '../../shared/fleet';
import { CommandHint, useCommands } from '../commands/handlers';
import { call, readAgain, useRead } from '../host/calls';
import { Age } from '../kit/Age';
import { Button } from '../kit/Button';
import { toastFailure } from '../kit/toasts';

async function fetchRemotes(repo: string): Promise<void> {
  await call('fetch', { repo });
  await call('pull_requests', { repo, refresh: true });
  await readAgain('last_fetch', 'pull_requests');
}

export function FetchButton({ repository: { path, read_at } }: { repository: WatchedRepository }): ReactNode {
  // Readings can come many times a second, and the age is shown in minutes.
  const version = read_at && Math.floor(Date.parse(read_at) / 60_000);
  const state = useRead('last_fetch', { repo: path }, { version }).data;
  const fetching = useMutation({ mutationFn: fetchRemotes, onError: toastFailure });
  const remoteless = state?.remotes.length === 0;
  const why = fetching.isPending ? 'A fetch is under way.' : remoteless ? 'This repository has no remote.' : undefined;
  const run = () => fetching.mutate(path);
  useCommands({ fetch: { run, why } });
  return (
    <>
      {state && !remoteless && (
        <small className="fetch-age">
          {state.fetched_at ? (
            <>
              Fetched <Age time={state.fetched_at} ago />
            </>
          ) : (
            'Never fetched'
          )}
        </small>
      )}
      <Button
        icon={fetching.isPending ? LoaderCircle : CloudDownload}
        why={why}
        hint={<CommandHint command="fetch" />}
        onClick={run}
      >
        Fetch
      </Button>
    </>
  );
}
