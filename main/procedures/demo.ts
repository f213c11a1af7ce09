import { resolve } from 'node:path';
import type { demoProcedures } from '../../shared/procedures/demo';
import type { Handlers } from './handler';

export const demoHandlers: Handlers<typeof demoProcedures> = {
  async demo({ dir }, context) {
    const { buildDemo } = await import('../demo/build');
    return { path: await buildDemo(dir && resolve(context.cwd, dir), context) };
  },
};
