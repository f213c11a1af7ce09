import { AgentwtError } from '../../shared/errors';
import type { Settings } from '../../shared/settings';
import { shellCommand } from '../../shared/text';
import { copyIncludedFiles } from '../checkouts/included-files';
import { runUserCommand } from '../checkouts/user-command';
import { SideCheckout } from '../git/side-checkout';
import { isReadable } from '../inventory/worktrees';
import type { DraftItem, Run } from '../operations/operation';
import type { Scene } from './scene';

/** Runs the user's check command on each result of a train, in one scratch checkout. */
export class Checker {
  private side?: SideCheckout;

  constructor(
    private readonly scene: Scene,
    private readonly settings: Settings,
    private readonly run: Run,
  ) {}

  /** Throws `check_failed` unless `result` passes. */
  async check(item: DraftItem, result: string): Promise<void> {
    const command = this.settings.check_command;
    if (command.length === 0) return;
    const side = this.side ?? (await this.setUp());
    await side.show(result);
    const { ok, summary } = await this.execute(command, side, item);
    if (!ok)
      throw new AgentwtError('check_failed', `On its result, ${summary}.`, 'Fix it in its worktree, then land it.');
  }

  async dispose(): Promise<void> {
    await this.side?.dispose();
  }

  private async setUp(): Promise<SideCheckout> {
    const { destination, policy, start } = this.scene;
    const { inventory, branch, checkout } = destination;
    this.run.emit({ type: 'progress', message: 'Preparing a scratch checkout' });
    const side = (this.side = new SideCheckout({ ...policy, repo: inventory.repo, branch }));
    await side.show(start);
    const source = inventory.worktrees.find((worktree) => worktree.primary && isReadable(worktree)) ?? checkout;
    if (source) await copyIncludedFiles(source.path, side.path, this.run.signal);
    if (this.settings.setup_command.length === 0) return side;
    const { ok, summary } = await this.execute(this.settings.setup_command, side);
    if (ok) return side;
    throw new AgentwtError(
      'setup_failed',
      `In the scratch checkout, ${summary}.`,
      'Correct the set-up command in the settings.',
    );
  }

  private async execute(command: string[], side: SideCheckout, item?: DraftItem): ReturnType<typeof runUserCommand> {
    const { emit, signal } = this.run;
    emit({ type: 'output', item: item?.id, text: `${item?.label ?? 'Set-up'} $ ${shellCommand(...command)}\n` });
    const outcome = await runUserCommand(command, { cwd: side.path, item: item?.id, signal, emit });
    signal?.throwIfAborted();
    return outcome;
  }
}
