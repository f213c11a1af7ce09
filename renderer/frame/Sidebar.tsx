import { FolderGit2, FolderSearch, Inbox, LoaderCircle, Plus, Search, Settings, TriangleAlert } from 'lucide-react';
import { ContextMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Attention } from '../../shared/attention';
import { commands } from '../../shared/commands';
import type { WatchedRepository } from '../../shared/fleet';
import { CommandHint, runCommand, Shortcut } from '../commands/handlers';
import { Button } from '../kit/Button';
import { copy } from '../kit/Copyable';
import { useStore } from '../kit/store';
import { baseName } from '../kit/words';
import { forgetRepository } from '../repositories/watch';
import { Logo } from './Logo';
import { place, show } from './navigation';

function Badge({ amount, strong }: { amount: number; strong?: boolean }): ReactNode {
  if (amount === 0) return null;
  return (
    <span className={`badge ${strong ? 'strong' : ''}`}>
      {amount}
      <span className="unseen"> urgent</span>
    </span>
  );
}

function RepositoryLink({
  repository,
  urgent,
  current,
  namesake,
}: {
  repository: WatchedRepository;
  urgent: number;
  current: boolean;
  /** Another has the same name, so its parent folder is shown too. */
  namesake: boolean;
}): ReactNode {
  const { path, name, phase } = repository;
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>
        <button
          type="button"
          className="link"
          title={path}
          aria-current={current && 'page'}
          onClick={() => show({ repo: path })}
        >
          {phase === 'failed' && <TriangleAlert className="bad" role="img" aria-label="Cannot be read" />}
          {phase === 'loading' && <LoaderCircle role="img" aria-label="Being read" />}
          {phase !== 'failed' && phase !== 'loading' && <FolderGit2 />}
          <span className="clip grow">
            {name} {namesake && <small>{baseName(path.slice(0, -baseName(path).length - 1))}</small>}
          </span>
          <Badge amount={urgent} />
        </button>
      </ContextMenu.Trigger>
      <ContextMenu.Content className="menu" aria-label={name}>
        <ContextMenu.Item className="menu-item" onSelect={() => copy(path, 'path')}>
          {commands.copy_path.title}
        </ContextMenu.Item>
        <ContextMenu.Item className="menu-item" onSelect={() => forgetRepository(repository)}>
          {commands.forget_repository.title}
        </ContextMenu.Item>
      </ContextMenu.Content>
    </ContextMenu.Root>
  );
}

export function Sidebar({
  repositories,
  attention,
}: {
  repositories: WatchedRepository[];
  attention: Attention;
}): ReactNode {
  const here = useStore(place);
  return (
    <nav className="sidebar" aria-label="Main">
      <div className="brand">
        <Logo size={20} />
        Agentwt
      </div>
      <button type="button" className="link" onClick={() => runCommand('palette')}>
        <Search />
        <span className="grow">Find</span>
        <Shortcut command="palette" />
      </button>
      <button
        type="button"
        className="link"
        aria-current={here.page === 'needs_you' && 'page'}
        onClick={() => show({})}
      >
        <Inbox />
        <span className="grow">Needs you</span>
        <Badge amount={attention.urgent.length} strong />
      </button>
      <div className="sidebar-label">
        <span className="grow">Repositories</span>
        {(['scan_folder', 'add_repository'] as const).map((command) => (
          <Button
            key={command}
            look="quiet"
            icon={command === 'scan_folder' ? FolderSearch : Plus}
            aria-label={commands[command].title}
            hint={<CommandHint command={command} />}
            onClick={() => runCommand(command)}
          />
        ))}
      </div>
      <div className="sidebar-list">
        {repositories.map((repository) => (
          <RepositoryLink
            key={repository.path}
            repository={repository}
            urgent={attention.urgent.filter(({ repo }) => repo.path === repository.path).length}
            namesake={repositories.some((other) => other !== repository && other.name === repository.name)}
            current={here.page === 'repository' && here.repo === repository.path}
          />
        ))}
      </div>
      <button
        type="button"
        className="link"
        aria-current={here.page === 'settings' && 'page'}
        onClick={() => runCommand('settings')}
      >
        <Settings />
        Settings
      </button>
    </nav>
  );
}
