import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { toErrorBody } from '../../shared/errors';
import { Button } from '../kit/Button';
import { closeDialog, Dialog } from '../kit/Dialog';
import { FailureNote } from '../kit/states';

interface PathDialogProps {
  title: string;
  verb: string;
  /** Closes or replaces the dialog when it succeeds. */
  take(path: string): Promise<void>;
}

/** A browser gives no path for a picked or dropped folder, so there it is typed. */
export function PathDialog({ title, verb, take }: PathDialogProps): ReactNode {
  const [path, setPath] = useState('');
  const taking = useMutation({ mutationFn: take });
  const why = path.trim() ? undefined : 'Type a path first.';
  const submit = () => why ?? taking.mutate(path.trim());
  const footer = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button look="primary" why={why} onClick={submit}>
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog title={title} size="small" footer={footer}>
      <div className="dialog-body stack">
        <label className="stack">
          <span className="muted">The folder&rsquo;s path, on the machine where Agentwt runs</span>
          <input
            className="field mono"
            data-autofocus
            spellCheck={false}
            placeholder="~/code"
            value={path}
            onChange={(event) => setPath(event.target.value)}
            onKeyDown={(event) => event.key === 'Enter' && submit()}
          />
        </label>
        {taking.error && <FailureNote error={toErrorBody(taking.error)} />}
      </div>
    </Dialog>
  );
}
