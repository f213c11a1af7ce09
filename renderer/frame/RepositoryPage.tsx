import { History } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type ReactNode, useMemo } from 'react';
import { flushSync } from 'react-dom';
import { commands } from '../../shared/commands';
import type { WatchedRepository } from '../../shared/fleet';
import { cleanUp } from '../archive/clean-up';
import { useCommands } from '../commands/handlers';
import { FindingsButton } from '../detail/Findings';
import { NewWorktreeButton } from '../create/NewWorktree';
import { Age } from '../kit/Age';
import { Button } from '../kit/Button';
import { Tag } from '../kit/Mark';
import { Boundary, Failed, FailureNote, Loading, Note } from '../kit/states';
import { land, whyNoTrain } from '../landing/operations';
import { runOperation } from '../operations/run';
import { forgetRepository } from '../repositories/watch';
import { FILTER_ID } from '../worktrees/Filters';
import { FetchButton } from './FetchButton';
import { show } from './navigation';
import { isBeingRead, repositoryOf, whyNotFresh } from './repository';
import { TABS } from './tabs';

function ReadingState({ repository }: { repository: WatchedRepository }): ReactNode {
  const { phase, read_at, document } = repository;
  if (phase === 'remembered') {
    return (
      <Tag tone="warn" icon={History} title="The last reading of an earlier run. No action relies on it.">
        Remembered{' '}
        {read_at && (
          <>
            from <Age time={read_at} ago />
          </>
        )}
      </Tag>
    );
  }
  if (isBeingRead(repository)) return document && <Loading>{phase === 'rows' ? 'Judging…' : 'Ordering…'}</Loading>;
  return <FindingsButton findings={document?.findings} />;
}

export function RepositoryPage({ repository, tab }: { repository: WatchedRepository; tab: string }): ReactNode {
  const { path, name, document: status, error, polling } = repository;
  const repo = useMemo(() => status && repositoryOf(repository, status), [repository, status]);
  const { id, Page } = TABS.find((known) => known.id === tab) ?? TABS[0]!;
  const showTab = (next: string) => show({ repo: path, tab: next });
  const forget = () => forgetRepository(repository);
  useCommands({
    filter: {
      run() {
        flushSync(() => showTab('worktrees'));
        document.getElementById(FILTER_ID)?.focus();
      },
    },
    clean: { run: () => cleanUp([path]), why: whyNotFresh(repository) },
    land: repo && { run: () => land(repo), why: whyNoTrain(repo) },
    undo: { run: () => void runOperation({ name: 'undo', inputs: [{ repo: path }], title: 'Undo', verb: 'Undo' }) },
    forget_repository: { run: forget },
  });
  return (
    <Tabs.Root className="page" value={id} onValueChange={showTab}>
      <div className="page-head">
        <h1 className="clip" title={path}>
          {name} {status?.trunk.branch && <span className="muted trunk-name">/ {status.trunk.branch}</span>}
        </h1>
        <Tabs.List className="tabs" aria-label="Views">
          {TABS.map((known) => (
            <Tabs.Trigger key={known.id} value={known.id}>
              {commands[known.command].title}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <span className="grow" />
        <ReadingState repository={repository} />
        {repo && <FetchButton repository={repository} />}
        {repo && <NewWorktreeButton repo={repo} />}
      </div>
      {polling && <Note tone="muted">Changes show with a delay. {polling}</Note>}
      {repo && error && <FailureNote error={error} />}
      <Tabs.Content className="page" value={id} tabIndex={-1}>
        <Boundary key={id}>{repo && <Page repo={repo} />}</Boundary>
        {!repo && error && <Failed error={error} actions={<Button onClick={forget}>Stop watching it</Button>} />}
        {!repo && !error && <Loading>Reading {name}…</Loading>}
      </Tabs.Content>
    </Tabs.Root>
  );
}
