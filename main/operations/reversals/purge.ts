import { discardEntry } from '../../archive/discard';
import { readManifest } from '../../archive/manifest';
import type { Reversal } from '../operation';
import { PURGED } from '../purge';

export const reversal: Reversal<{ id: string }> = {
  async recover({ id }) {
    if (readManifest(id)) return { finished: false, message: 'The entry is still whole.' };
    await discardEntry(id);
    return { finished: true, message: PURGED };
  },
  undo: 'A purge deletes its entry for good.',
};
