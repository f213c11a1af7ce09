import { replaceEqualDeep } from '@tanstack/react-query';
import { lazy, memo, type ReactNode, Suspense, useEffect, useState } from 'react';
import type { Attention } from '../../shared/attention';
import { toErrorBody } from '../../shared/errors';
import type { WatchedRepository } from '../../shared/fleet';
import { cleanUp } from '../archive/clean-up';
import { runShortcut, useCommands } from '../commands/handlers';
import { Palette } from '../commands/Palette';
import { onHostEvent } from '../host/calls';
import { useFleet } from '../host/fleet';
import { useSettings } from '../host/settings';
import { DialogOutlet, openDialog } from '../kit/Dialog';
import { Answer, Boundary, FailureNote } from '../kit/states';
import { useStore } from '../kit/store';
import { Toasts } from '../kit/toasts';
import { useAttention } from '../needs-you/attention';
import { NeedsYou } from '../needs-you/NeedsYou';
import { addRepository, scanFolder } from '../repositories/add';
import { DropTarget } from '../repositories/DropTarget';
import { Welcome } from '../repositories/Welcome';
import { followHost } from './host-events';
import { place, show, showTabOfLast } from './navigation';
import { RepositoryPage } from './RepositoryPage';
import { Sidebar } from './Sidebar';
import { TABS } from './tabs';

const SettingsPage = lazy(async () => ({ default: (await import('../settings/SettingsPage')).SettingsPage }));

const NO_REPOSITORIES: WatchedRepository[] = [];

// The clock and every other repository's readings render the app again, and must not take these along.
const Steady = { Sidebar: memo(Sidebar), RepositoryPage: memo(RepositoryPage), NeedsYou: memo(NeedsYou) };

/** The same object for as long as the content is the same. */
function useSteady<Value>(value: Value): Value {
  const [kept, keep] = useState(value);
  const steady = replaceEqualDeep(kept, value);
  if (steady !== kept) keep(steady);
  return steady;
}

function Page({ repositories, attention }: { repositories: WatchedRepository[]; attention: Attention }): ReactNode {
  const here = useStore(place);
  if (here.page === 'settings') return <SettingsPage repositories={repositories} />;
  if (repositories.length === 0) return <Welcome />;
  if (here.page === 'repository') {
    const repository = repositories.find(({ path }) => path === here.repo);
    if (repository) return <Steady.RepositoryPage key={repository.path} repository={repository} tab={here.tab} />;
  }
  return <Steady.NeedsYou attention={attention} repositories={repositories} />;
}

function showNeighbour(repositories: WatchedRepository[], step: 1 | -1): void {
  const here = place.get();
  const from = repositories.findIndex(({ path }) => here.page === 'repository' && path === here.repo);
  const to = from < 0 ? Math.min(step, 0) : (from + step) % repositories.length;
  show({ repo: repositories.at(to)?.path });
}

export function App(): ReactNode {
  const fleet = useFleet();
  const settings = useSettings();
  const repositories = fleet.data ?? NO_REPOSITORIES;
  const attention = useSteady(useAttention(repositories));
  const urgent = attention.urgent.length;

  useEffect(() => onHostEvent(followHost), []);
  useEffect(() => {
    addEventListener('keydown', runShortcut);
    return () => removeEventListener('keydown', runShortcut);
  }, []);
  const why = repositories.length > 0 ? undefined : 'No repository is watched.';
  useCommands({
    ...Object.fromEntries(
      TABS.map(({ id, command }) => [command, { run: () => showTabOfLast(repositories, id), why }]),
    ),
    palette: { run: () => openDialog(<Palette repositories={repositories} />) },
    needs_you: { run: () => show({}) },
    settings: { run: () => place.set({ page: 'settings' }) },
    clean_all: {
      run: () => cleanUp(repositories.map(({ path }) => path)),
      why,
    },
    add_repository: { run: addRepository },
    scan_folder: { run: scanFolder },
    previous_repository: { run: () => showNeighbour(repositories, -1) },
    next_repository: { run: () => showNeighbour(repositories, 1) },
  });

  const page = <Page repositories={repositories} attention={attention} />;
  const failure = fleet.error ?? settings.error;
  return (
    <DropTarget>
      <title>{urgent > 0 ? `Agentwt (${urgent})` : 'Agentwt'}</title>
      <Steady.Sidebar repositories={repositories} attention={attention} />
      <main>
        {!fleet.data && <h1 className="unseen">Agentwt</h1>}
        {fleet.data && failure && <FailureNote error={toErrorBody(failure)} />}
        <Boundary>
          <Suspense>
            {fleet.data ? (
              // The remembered sort is awaited, so that rows do not move after they have painted.
              settings.isFetched && page
            ) : (
              <Answer query={fleet} loading="Starting…">
                {() => null}
              </Answer>
            )}
          </Suspense>
        </Boundary>
      </main>
      <DialogOutlet />
      <Toasts />
    </DropTarget>
  );
}
