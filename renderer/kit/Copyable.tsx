import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './Button';
import { toast, toastFailure } from './toasts';

export function copy(text: string, what: string, detail?: string): void {
  navigator.clipboard
    .writeText(text)
    .then(() => toast({ kind: detail ? 'notice' : 'done', message: `Copied the ${what}`, detail }), toastFailure);
}

export function Copyable({ text, what }: { text: string; what: string }): ReactNode {
  return (
    <div className="copyable">
      <code title={text} className={what === 'path' ? 'tail' : undefined}>
        <bdi dir="ltr">{text}</bdi>
      </code>
      <Button look="quiet" icon={Copy} aria-label={`Copy the ${what}`} onClick={() => copy(text, what)} />
    </div>
  );
}
