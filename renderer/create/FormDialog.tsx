import { type ReactNode, useId } from 'react';
import { Button } from '../kit/Button';
import { closeDialog, Dialog } from '../kit/Dialog';

interface FormDialogProps {
  title: string;
  verb: string;
  /** Why it cannot be sent yet. */
  why?: string;
  onSubmit(): void;
  children: ReactNode;
}

export function FormDialog({ title, verb, why, onSubmit, children }: FormDialogProps): ReactNode {
  const form = useId();
  const footer = (
    <>
      <small className="grow" role="status">
        {why}
      </small>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button look="primary" type="submit" form={form} why={why}>
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog title={title} size="small" footer={footer}>
      <form
        id={form}
        className="dialog-body stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!why) onSubmit();
        }}
      >
        {children}
      </form>
    </Dialog>
  );
}
