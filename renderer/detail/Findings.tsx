import { CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../shared/text';
import { Button } from '../kit/Button';
import { Dialog, openDialog } from '../kit/Dialog';
import { Note } from '../kit/states';

export const FINDINGS_TITLE = 'Could not be read or judged';

export function Findings({ findings = [] }: { findings?: string[] }): ReactNode {
  return findings.map((finding, index) => (
    <Note key={index} tone="unknown" icon={CircleHelp}>
      {finding}
    </Note>
  ));
}

export function FindingsButton({ findings = [] }: { findings?: string[] }): ReactNode {
  if (findings.length === 0) return null;
  const dialog = (
    <Dialog title={FINDINGS_TITLE}>
      <div className="dialog-body stack" tabIndex={0}>
        <Findings findings={findings} />
      </div>
    </Dialog>
  );
  return (
    <Button look="quiet" icon={CircleHelp} hint={FINDINGS_TITLE} onClick={() => openDialog(dialog)}>
      {count(findings.length, 'finding')}
    </Button>
  );
}
