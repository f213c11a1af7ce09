import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CommandHint, useCommands } from '../commands/handlers';
import type { Repository } from '../frame/repository';
import { useSettings } from '../host/settings';
import { Button } from '../kit/Button';
import { closeDialog, openDialog } from '../kit/Dialog';
import { runOperation } from '../operations/run';
import { prune } from '../sets/actions';
import { faultOf, Field, NO_RECORD, RecordFields, recordInput } from './fields';
import { FormDialog } from './FormDialog';
import { showNewSet } from './NewSet';

function NewWorktree({ repo }: { repo: Repository }): ReactNode {
  const { rows, trunk } = repo.document;
  const [branch, setBranch] = useState('');
  const [from, setFrom] = useState('');
  const [record, setRecord] = useState(NO_RECORD);
  const settings = useSettings().data;
  const setup = settings?.repositories.find(({ path }) => path === repo.path)?.setup_command ?? settings?.setup_command;

  function create(): void {
    closeDialog();
    void runOperation({
      name: 'create',
      inputs: [{ repo: repo.path, branch: branch.trim(), from: from.trim() || undefined, ...recordInput(record) }],
      title: 'New worktree',
      verb: 'Create',
      // A set-up command's output needs the dialog.
      oneClick: setup?.length === 0,
    });
  }

  return (
    <FormDialog
      title={`New worktree in ${repo.name}`}
      verb="Create"
      why={branch.trim() ? faultOf(record) : 'Name a branch.'}
      onSubmit={create}
    >
      <Field
        first
        label="Branch"
        placeholder="A new one, an existing one, or one on a remote"
        suggestions={rows.flatMap((row) => (row.worktree ? [] : (row.branch ?? [])))}
        value={branch}
        onChange={setBranch}
      />
      <Field
        label="Start from"
        placeholder={`The fresher ${trunk.branch ?? 'trunk'}, here or upstream`}
        suggestions={rows.flatMap((row) => row.branch ?? [])}
        value={from}
        onChange={setFrom}
      />
      <RecordFields draft={record} onChange={setRecord} />
    </FormDialog>
  );
}

/** It also gives the commands for creating and pruning their meaning, on every tab of a repository. */
export function NewWorktreeButton({ repo }: { repo: Repository }): ReactNode {
  const show = () => openDialog(<NewWorktree repo={repo} />);
  useCommands({
    new_worktree: { run: show },
    new_set: { run: () => showNewSet(repo.path) },
    prune: { run: () => prune(repo.path) },
  });
  return (
    <Button icon={Plus} hint={<CommandHint command="new_worktree" />} onClick={show}>
      <span className="new-worktree-label">New worktree</span>
    </Button>
  );
}
