import type { Holder, Session } from './holders';
import type { Row } from './status';

/** Every holder of a row, the most urgent first. */
export function holdersOf(session: Session | null | undefined): Holder[] {
  if (!session) return [];
  const { others, ...first } = session;
  return [first, ...others];
}

export function agentTitle(agent: string): string {
  return agent.charAt(0).toUpperCase() + agent.slice(1);
}

/** A holder by name: "Claude session cart-4e (pid 48211)", "vim (pid 7)" or "Task t-1". */
export function describeHolder({ agent, kind, name, session_id, pid }: Holder): string {
  const own = name ?? session_id;
  const what = { agent: `${agentTitle(agent)} session`, task: agentTitle(agent), process: agent }[kind];
  return [what, ...(own ? [own] : []), ...(pid ? [`(pid ${pid})`] : [])].join(' ');
}

export function whyAgentBlocks({ session }: Row): string | undefined {
  const agent = holdersOf(session).find(({ blocks }) => blocks);
  return agent && `${describeHolder(agent)} is running in it.`;
}

/** What keeps a worktree in its place, and no option of a plan would pass. */
export function whyHeld(row: Row): string | undefined {
  return whyAgentBlocks(row) ?? (row.locked === undefined ? undefined : 'It is locked. Unlock it first.');
}
