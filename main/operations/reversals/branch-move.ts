import { shortOid } from '../../../shared/text';
import type { Move } from '../../landing/move';
import type { Reversal } from '../operation';

export const reversal: Reversal<Move> = {
  async recover(move, { error }) {
    const { branch, after, archiveId, startedAt } = move;
    if (startedAt === undefined) {
      // A whole entry stays, since someone else may have moved the branch.
      if (archiveId) await (await import('../../archive/store')).settleEntry(archiveId);
      return { finished: false, message: `Nothing was changed on ${branch}.` };
    }
    const { clearOwnLocks, rollBack } = await import('../../landing/roll-back');
    const { hasArrived } = await import('../../landing/move');
    if (!error) await clearOwnLocks(move, startedAt);
    if (!(await hasArrived(move))) return { finished: false, message: await rollBack(move) };
    return { finished: true, message: `${branch} moved to ${shortOid(after)}.`, archive_id: archiveId };
  },
  undo: async (steps) => (await import('../../landing/take-back')).planTakeBack(steps),
};
