import { Command } from 'cmdk';
import { ChevronRight, FolderGit2, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { commandList, MENUS } from '../../shared/commands';
import type { WatchedRepository } from '../../shared/fleet';
import { show } from '../frame/navigation';
import { closeDialog, Dialog } from '../kit/Dialog';
import { RowIcon } from '../worktrees/columns';
import { VerdictMark } from '../worktrees/marks';
import { handlerOf, runCommand, Shortcut } from './handlers';

const ROWS_LISTED = 30;

function choose(run: () => void): () => void {
  return () => {
    closeDialog();
    // After the palette has given the focus back, so that what it starts can take it.
    setTimeout(run);
  };
}

export function Palette({ repositories }: { repositories: WatchedRepository[] }): ReactNode {
  const [query, setQuery] = useState('');
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string) => words.every((word) => text.toLowerCase().includes(word));

  const offered = commandList.filter(([name, { title }]) => name !== 'palette' && handlerOf(name) && matches(title));
  const groups = [...MENUS]
    .reverse()
    .map((menu) => ({ menu, members: offered.filter(([, command]) => command.menu === menu) }));
  const places = repositories.filter(({ name }) => matches(name));
  const rows = (words.length > 0 ? repositories : [])
    .flatMap((repository) => repository.document?.rows.map((row) => ({ repository, row })) ?? [])
    .filter(({ repository, row }) => matches(`${row.label} ${repository.name}`))
    .slice(0, ROWS_LISTED);

  return (
    <Dialog title="Command palette" size="palette">
      <Command label="Find a command, a repository or a worktree" shouldFilter={false} vimBindings={false} loop>
        <div className="palette-input">
          <Search />
          <Command.Input
            data-autofocus
            placeholder="Find a command, a repository or a worktree…"
            value={query}
            onValueChange={setQuery}
          />
        </div>
        <Command.List>
          {groups.map(
            ({ menu, members }) =>
              members.length > 0 && (
                <Command.Group key={menu} heading={menu}>
                  {members.map(([name, { title }]) => {
                    const why = handlerOf(name)?.why;
                    return (
                      <Command.Item
                        key={name}
                        value={name}
                        className="menu-item"
                        disabled={Boolean(why)}
                        onSelect={choose(() => runCommand(name))}
                      >
                        <ChevronRight />
                        {title}
                        <small className="clip grow">{why}</small>
                        <Shortcut command={name} />
                      </Command.Item>
                    );
                  })}
                </Command.Group>
              ),
          )}
          {places.length + rows.length > 0 && (
            <Command.Group heading="Go to">
              {places.map(({ path, name }, index) => (
                <Command.Item
                  key={path}
                  value={`repository ${index}`}
                  className="menu-item"
                  onSelect={choose(() => show({ repo: path }))}
                >
                  <FolderGit2 />
                  {name}
                  <small className="clip grow">{path}</small>
                </Command.Item>
              ))}
              {rows.map(({ repository, row }, index) => (
                <Command.Item
                  key={index}
                  value={`row ${index}`}
                  className="menu-item"
                  onSelect={choose(() => show({ repo: repository.path, row: row.id }))}
                >
                  <RowIcon row={row} />
                  <span className="clip">{row.label}</span>
                  <small className="grow">{repository.name}</small>
                  {row.verdicts && <VerdictMark row={row} awaited={false} />}
                </Command.Item>
              ))}
            </Command.Group>
          )}
        </Command.List>
        <Command.Empty className="palette-empty">Nothing matches.</Command.Empty>
      </Command>
    </Dialog>
  );
}
