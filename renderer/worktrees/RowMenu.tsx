import { ContextMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { commands } from '../../shared/commands';
import { Shortcut } from '../commands/handlers';
import type { Repository } from '../frame/repository';
import { actionsFor, type Rows, whyNot } from './row-actions';

export function RowMenu({ rows, repo }: { rows: Rows; repo: Repository }): ReactNode {
  return (
    <ContextMenu.Content className="menu" collisionPadding={8} aria-label="Actions">
      <ContextMenu.Label className="menu-label clip">
        {rows.length > 1 ? `${rows.length} selected` : rows[0].label}
      </ContextMenu.Label>
      {actionsFor(rows, repo).map((action) => {
        const why = whyNot(action, rows, repo);
        return (
          <ContextMenu.Item
            key={action.command}
            className="menu-item"
            disabled={Boolean(why)}
            // After the menu has given the focus back, so that a dialog can take it.
            onSelect={() => setTimeout(() => action.run(rows, repo))}
          >
            <action.icon />
            <span className="grow">
              {commands[action.command].title}
              {why && <small>{why}</small>}
            </span>
            <Shortcut command={action.command} />
          </ContextMenu.Item>
        );
      })}
    </ContextMenu.Content>
  );
}
