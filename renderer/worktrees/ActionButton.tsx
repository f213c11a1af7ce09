import type { ReactNode } from 'react';
import { CommandHint } from '../commands/handlers';
import type { Repository } from '../frame/repository';
import { Button } from '../kit/Button';
import { type RowAction, type Rows, whyNot } from './row-actions';

interface ActionButtonProps {
  action: RowAction;
  rows: Rows;
  repo: Repository;
  /** In a row, the table has the focus and Enter presses the button. */
  inRow?: boolean;
}

export function ActionButton({ action, rows, repo, inRow }: ActionButtonProps): ReactNode {
  const { command, icon, label, changes } = action;
  return (
    <Button
      icon={inRow ? undefined : icon}
      look={inRow && !changes ? 'quiet' : 'plain'}
      tabIndex={inRow ? -1 : undefined}
      why={whyNot(action, rows, repo)}
      hint={<CommandHint command={command} />}
      // By the second click of a double click, another row may have moved under the pointer.
      onClick={({ detail }) => detail > 1 || action.run(rows, repo)}
    >
      {label}
    </Button>
  );
}
