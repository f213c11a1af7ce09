import {
  BrushCleaning,
  Check,
  Copy,
  Eye,
  EyeOff,
  Hand,
  Hourglass,
  Lightbulb,
  type LucideIcon,
  TimerOff,
  TriangleAlert,
  Wrench,
  Zap,
} from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { Attention, AttentionItem, AttentionKind } from '../../shared/attention';
import type { WatchedRepository } from '../../shared/fleet';
import { count } from '../../shared/text';
import { cleanUp } from '../archive/clean-up';
import { show } from '../frame/navigation';
import { isBeingRead } from '../frame/repository';
import { changeSettings } from '../host/settings';
import { Button } from '../kit/Button';
import { copy } from '../kit/Copyable';
import { Tag, type Tone } from '../kit/Mark';
import { focusPage, Scroller } from '../kit/Scroller';
import { groupBy, withMembers } from '../kit/sets';
import { Empty, Loading } from '../kit/states';
import { toastFailure } from '../kit/toasts';
import { RESCUE_WORDS } from '../kit/words';
import { nearPaths } from '../layout/model';
import { prune } from '../sets/actions';

const MOST_DISMISSED = 500;

const KINDS: Record<AttentionKind, { title: string; icon: LucideIcon; tone: Tone; command?: string }> = {
  waiting: { title: 'Agents that wait', icon: Hand, tone: 'warn', command: 'resume command' },
  abandoned: { title: 'Abandoned work', icon: Hourglass, tone: 'bad', command: 'rescue command' },
  conflict: { title: 'Conflicts', icon: Zap, tone: 'bad' },
  topology: { title: 'Broken layout', icon: Wrench, tone: 'warn', command: 'remedy' },
  cleanup: { title: 'Can be cleaned up', icon: BrushCleaning, tone: 'landed' },
  expired: { title: 'Expired', icon: TimerOff, tone: 'muted' },
  hint: { title: 'Hints', icon: Lightbulb, tone: 'muted' },
};

function setDismissed(items: AttentionItem[], hidden: boolean): void {
  const keys = items.map(({ key }) => key);
  // The button is about to go, so the keyboard moves on to the next item.
  const next = document.activeElement?.closest('.attention')?.nextElementSibling;
  focusPage(next?.querySelector<HTMLElement>('.attention-main') ?? undefined);
  changeSettings(({ dismissed }) => ({
    dismissed: [...withMembers(new Set(dismissed), keys, hidden)].slice(-MOST_DISMISSED),
  })).catch(toastFailure);
}

function visit({ kind, repo, rows }: AttentionItem): void {
  show({ repo: repo.path, row: rows[0], tab: kind === 'conflict' && rows.length > 1 ? 'train' : 'worktrees' });
}

function Item({
  item,
  dismissed = false,
  stale,
}: {
  item: AttentionItem;
  dismissed?: boolean;
  stale: boolean;
}): ReactNode {
  const { icon: Icon, tone, command } = KINDS[item.kind];
  return (
    <li className="attention">
      <button type="button" className="attention-main" onClick={() => visit(item)}>
        <span className={`emblem ${tone}`}>
          <Icon />
        </span>
        <strong className="clip">{item.title}</strong>
        <span className="clip muted" title={item.detail}>
          {nearPaths(item.detail, item.repo.path)}
        </span>
      </button>
      {command && item.command && (
        <Button
          look="quiet"
          icon={Copy}
          hint={<code>{item.command}</code>}
          onClick={() => copy(item.command!, command, item.kind === 'abandoned' ? RESCUE_WORDS : undefined)}
        >
          Copy {command}
        </Button>
      )}
      {item.kind === 'cleanup' && <Button onClick={() => cleanUp([item.repo.path])}>Clean up…</Button>}
      {item.kind === 'expired' && <Button onClick={() => prune(item.repo.path)}>Prune…</Button>}
      <Tag tone="muted" title={item.repo.path}>
        {item.repo.name}
        {stale && ' · remembered'}
      </Tag>
      <Button
        look="quiet"
        icon={dismissed ? Eye : EyeOff}
        aria-label={`${dismissed ? 'Bring back' : 'Dismiss'}: ${item.title}`}
        hint={dismissed ? 'Bring back' : 'Dismiss until it changes'}
        onClick={() => setDismissed([item], !dismissed)}
      />
    </li>
  );
}

function Unreadable({ repositories }: { repositories: WatchedRepository[] }): ReactNode {
  return (
    <section>
      <h2>Could not be read</h2>
      <ul className="card">
        {repositories.map(({ path, name, error }) => (
          <li key={path} className="attention">
            <button type="button" className="attention-main" onClick={() => show({ repo: path })}>
              <span className="emblem bad">
                <TriangleAlert />
              </span>
              <strong className="clip">{name}</strong>
              <span className="clip muted">{error?.message}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
  if (!step || event.ctrlKey || event.metaKey) return;
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('.attention-main')];
  const from = items.findIndex((item) => item.parentElement!.contains(document.activeElement));
  items[Math.max(0, from + step)]?.focus();
  event.preventDefault();
}

export function NeedsYou({
  attention,
  repositories,
}: {
  attention: Attention;
  repositories: WatchedRepository[];
}): ReactNode {
  const { urgent, quiet, dismissed } = attention;
  const failed = repositories.filter(({ phase }) => phase === 'failed');
  const unread = repositories.filter((repository) => isBeingRead(repository) || repository.phase === 'remembered');
  const isStale = ({ repo }: AttentionItem) =>
    unread.some(({ path, phase }) => path === repo.path && phase === 'remembered');
  const worktrees = repositories.flatMap(({ document }) => document?.rows.filter(({ worktree }) => worktree) ?? []);
  const working = worktrees.filter(({ session }) => session?.status === 'busy').length;
  const census = [
    `${count(worktrees.length, 'worktree')} in ${count(repositories.length, 'repository', 'repositories')}`,
    ...(working > 0 ? [`${count(working, 'agent')} at work`] : []),
  ].join(' · ');
  return (
    <>
      <div className="page-head">
        <h1>Needs you</h1>
        <span className="muted grow">{census}</span>
        {unread.length > 0 && <Loading>Reading {count(unread.length, 'repository', 'repositories')}…</Loading>}
      </div>
      <Scroller onKeyDown={moveFocus}>
        <div className="column needs-you">
          {failed.length > 0 && <Unreadable repositories={failed} />}
          {urgent.length + unread.length + failed.length === 0 && (
            <Empty icon={Check} tone="good" title="Nothing needs you">
              {dismissed.length > 0
                ? 'What you dismissed comes back when it changes.'
                : 'Waiting agents, abandoned work and conflicts appear here as they come up.'}
            </Empty>
          )}
          {[...groupBy([...urgent, ...quiet], ({ kind }) => kind)].map(([kind, items]) => (
            <section key={kind} className={quiet.includes(items[0]!) ? 'calm' : ''}>
              <h2>
                {KINDS[kind].title} <span className="count">{items.length}</span>
              </h2>
              {kind !== 'cleanup' && items.length > 3 && (
                <Button look="quiet" onClick={() => setDismissed(items, true)}>
                  Dismiss all
                </Button>
              )}
              {kind === 'cleanup' && items.length > 1 && (
                <Button look="quiet" onClick={() => cleanUp(items.map(({ repo }) => repo.path))}>
                  Clean up all…
                </Button>
              )}
              <ul className="card">
                {items.map((item) => (
                  <Item key={item.key} item={item} stale={isStale(item)} />
                ))}
              </ul>
            </section>
          ))}
          {dismissed.length > 0 && (
            <details className="calm">
              <summary>{dismissed.length} dismissed</summary>
              <ul className="card">
                {dismissed.map((item) => (
                  <Item key={item.key} item={item} stale={isStale(item)} dismissed />
                ))}
              </ul>
            </details>
          )}
        </div>
      </Scroller>
    </>
  );
}
