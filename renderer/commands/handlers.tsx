import { type ReactNode, useEffect, useRef } from 'react';
import { acceleratorOf, type Command, commandList, type CommandName, commands } from '../../shared/commands';
import { isDialogOpen } from '../kit/Dialog';
import { toast } from '../kit/toasts';
import { keyCaps, matchesKeys } from './keys';

export const IS_MAC = navigator.userAgent.includes('Mac');

export interface Handler {
  run(): void;
  /** Why it cannot run now. */
  why?: string;
}
export type Handlers = Partial<Record<CommandName, Handler>>;

const offers = new Set<{ current: Handlers }>();

/** Gives commands their meaning while the calling component is on screen. */
export function useCommands(handlers: Handlers): void {
  const offer = useRef(handlers);
  useEffect(() => {
    offer.current = handlers;
  });
  useEffect(() => {
    offers.add(offer);
    return () => void offers.delete(offer);
  }, []);
}

export function handlerOf(name: CommandName): Handler | undefined {
  return [...offers].map((offer) => offer.current[name]).findLast(Boolean);
}

export function runCommand(name: CommandName): void {
  if (isDialogOpen()) return;
  const { title, menu } = commands[name];
  const handler = handlerOf(name);
  if (handler && !handler.why) return handler.run();
  const detail = handler?.why ?? `Choose a ${menu === 'Worktree' ? 'worktree' : 'repository'} first.`;
  toast({ kind: 'notice', message: `${title.replace('…', '')}: not now`, detail });
}

export function runShortcut(event: KeyboardEvent): void {
  const target = event.target as Element;
  if (event.defaultPrevented || event.repeat || isDialogOpen() || target.closest('[role=menu]')) return;
  const found = commandList.find(([, { keys }]) => keys && matchesKeys(keys, event, IS_MAC));
  if (!found) return;
  const typing = target.matches('input:not([type=checkbox]), textarea, select');
  if (typing && !acceleratorOf(found[1])) return;
  event.preventDefault();
  runCommand(found[0]);
}

export function Shortcut({ command }: { command: CommandName }): ReactNode {
  const { keys }: Command = commands[command];
  if (!keys) return null;
  return (
    <span className="keys" aria-hidden>
      {keyCaps(keys, IS_MAC).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}

/** A command's title and keys, for a tooltip. */
export function CommandHint({ command }: { command: CommandName }): ReactNode {
  return (
    <>
      {commands[command].title} <Shortcut command={command} />
    </>
  );
}
