import { AgentwtError } from '../../shared/errors';
import { type Pointer, writePointers } from '../git/pointers';
import { readCheckoutOf } from '../git/repository';
import { carryEnvrcApproval, describeEnvrc } from '../migration/envrc';
import { bindHooksPath, describeHooks, type Primary } from '../migration/hooks-path';
import { realPath } from '../system/files';
import type { DraftItem, Run } from './operation';

/** Ties the registration at `adminDir`, which named `from`, to the folder `to`. No file is moved. */
export interface Reconnection {
  repo: Primary;
  adminDir: string;
  from: string;
  to: string;
  pointers: Pointer[];
  /** It takes a reconnection back, so git is not expected to find the folder afterwards. */
  reversed?: boolean;
}

export type ReconnectItem = DraftItem & { reconnection: Reconnection };

async function rewrite({ repo, adminDir, from, to, pointers, reversed }: Reconnection): Promise<string> {
  await writePointers(pointers, 'after');
  if (reversed) return `It is registered at ${to} again.`;
  if ((await readCheckoutOf({ cwd: to }, realPath(adminDir))) !== to) {
    throw new AgentwtError('not_a_worktree', `Git still does not take ${to} for this worktree.`, 'Check its settings.');
  }
  const [envrc, hooks] = await Promise.all([carryEnvrcApproval(repo.path, to), bindHooksPath(repo, to, from)]);
  return [`Reconnected at ${to}.`, describeEnvrc(envrc), describeHooks(hooks)].filter(Boolean).join(' ');
}

export async function reconnectItems(items: ReconnectItem[], run: Run): Promise<void> {
  for (const item of items) {
    const { reconnection } = item;
    await run.step(
      item,
      reconnection,
      async () => ({ message: await rewrite(reconnection), path: reconnection.to }),
      'reconnect',
    );
  }
}
