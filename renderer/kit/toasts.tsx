import { CircleCheck, Info, LoaderCircle, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { toErrorBody } from '../../shared/errors';
import { Button } from './Button';
import { Mark } from './Mark';
import { createStore, useStore } from './store';

const KINDS = {
  done: { icon: CircleCheck, tone: 'good', seconds: 4 },
  notice: { icon: Info, tone: 'info', seconds: 12 },
  working: { icon: LoaderCircle, tone: 'muted', seconds: undefined },
  failed: { icon: TriangleAlert, tone: 'bad', seconds: undefined },
} as const;
const SECONDS_WITH_ACTION = 20;
const MOST_SHOWN = 4;

interface Toast {
  kind: keyof typeof KINDS;
  message: string;
  detail?: string;
  action?: { label: string; run(): void };
}

const toasts = createStore<(Toast & { key: number })[]>([]);
let made = 0;

function dismiss(key: number): void {
  toasts.set(toasts.get().filter((shown) => shown.key !== key));
}

/** Returns what takes it away. */
export function toast(content: Toast): () => void {
  const key = made++;
  // Once a row is restored, the news of its removal is stale, and so is the Undo on it.
  const current = toasts.get().filter(({ kind, message }) => kind === 'working' || message !== content.message);
  toasts.set([...current, { ...content, key }].slice(-MOST_SHOWN));
  const { seconds } = KINDS[content.kind];
  if (seconds) setTimeout(() => dismiss(key), 1000 * (content.action ? SECONDS_WITH_ACTION : seconds));
  return () => dismiss(key);
}

export function toastFailure(error: unknown): void {
  const { message, remedy } = toErrorBody(error);
  toast({ kind: 'failed', message, detail: remedy });
}

export function Toasts(): ReactNode {
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {useStore(toasts).map(({ key, kind, message, detail, action }) => (
        <div className="toast" key={key}>
          <Mark icon={KINDS[kind].icon} tone={KINDS[kind].tone} />
          <div className="grow">
            {message}
            {detail && <p className="muted">{detail}</p>}
          </div>
          {action && (
            <Button
              onClick={() => {
                dismiss(key);
                action.run();
              }}
            >
              {action.label}
            </Button>
          )}
          <Button look="quiet" icon={X} aria-label="Dismiss" onClick={() => dismiss(key)} />
        </div>
      ))}
    </section>
  );
}
