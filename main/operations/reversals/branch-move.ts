import { shortOid } from '../../../shared/text';
import { hasArrived, type Move } from '../../landing/move';
import type { Reversal } from '../operation';

export const reversal: Reversal<Move> = {
  async recover(move, { error }) {
    const { clearOwnLocks, rollBack } = await import('../../landing/roll-back');
    if (!error) await clearOwnLocks(move);
    const { branch, after, archiveId } = move;
    if (await hasArrived(move))
      return { finished: true, message: `${branch} moved to ${shortOid(after)}.`, archive_id: archiveId };
    // A whole entry stays, since the branch may have been moved by someone else.
    if (archiveId) await (await import('../../archive/store')).settleEntry(archiveId);
    return { finished: false, message: await rollBack(move) };
  },
  undo: async (steps) => (await import('../../landing/take-back')).planTakeBack(steps),
};
