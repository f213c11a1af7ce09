import type { Reversal } from '../operation';
import { slimEntry, type SlimIntent } from '../slim';

export const reversal: Reversal<SlimIntent> = {
  async recover(intent, { error }) {
    if (error) return { finished: false, message: 'Some of the folders may be half deleted. Slim it again.' };
    return { finished: true, ...(await slimEntry(intent)) };
  },
  undo: 'Slimming deletes its folders for good.',
};
