import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { Fragment, type ReactNode } from 'react';
import { focusPage } from './Scroller';
import { createStore, useStore } from './store';

const shown = createStore<{ key: number; dialog: ReactNode } | undefined>(undefined);
let opened = 0;
let opener: Element | null = null;

/** Shows a dialog in place of any other. */
export function openDialog(dialog: ReactNode): void {
  if (!shown.get()) opener = document.activeElement;
  shown.set({ key: opened++, dialog });
}

export function closeDialog(): void {
  shown.set(undefined);
}

export function isDialogOpen(): boolean {
  return shown.get() !== undefined;
}

export function DialogOutlet(): ReactNode {
  const current = useStore(shown);
  return current && <Fragment key={current.key}>{current.dialog}</Fragment>;
}

function returnFocus(event: Event): void {
  event.preventDefault();
  if (isDialogOpen() || document.activeElement !== document.body) return;
  if (opener instanceof HTMLElement && opener.isConnected && opener !== document.body) opener.focus();
  else focusPage();
}

function focusFirstChoice(event: Event): void {
  const content = event.currentTarget as HTMLElement;
  event.preventDefault();
  (content.querySelector<HTMLElement>('[data-autofocus]') ?? content).focus();
}

interface DialogProps {
  title: ReactNode;
  size?: 'small' | 'medium' | 'large' | 'full' | 'palette';
  /** Keeps it open, while work that must be seen to its end is running. */
  pinned?: boolean;
  tools?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

export function Dialog({ title, size = 'medium', pinned, tools, footer, children }: DialogProps): ReactNode {
  return (
    <Radix.Root open onOpenChange={() => pinned || closeDialog()}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className={`dialog ${size}`}
          aria-describedby={undefined}
          onOpenAutoFocus={focusFirstChoice}
          onCloseAutoFocus={returnFocus}
        >
          <div className={size === 'palette' ? 'unseen' : 'dialog-head'}>
            <Radix.Title>{title}</Radix.Title>
            {tools}
            {!pinned && size !== 'palette' && (
              <Radix.Close className="button quiet icon-only" aria-label="Close dialog">
                <X />
              </Radix.Close>
            )}
          </div>
          {children}
          {footer && <div className="dialog-foot">{footer}</div>}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
