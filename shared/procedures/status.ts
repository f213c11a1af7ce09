import * as z from 'zod';
import { type ProcedureGroup, repositoryInput } from './define';

export const statusProcedures = {
  status: {
    summary: 'Show what has landed, what collides and in which order to merge',
    effect: 'read',
    input: () =>
      repositoryInput({
        order: z.boolean().default(true).describe('Work out conflicts and the train'),
        cache: z.boolean().default(true).describe('Reuse earlier results'),
        branches: z.boolean().default(false).describe('Put branches without a worktree in the order too'),
      }),
    output: async () => (await import('../status')).statusDocument,
    cli: { command: 'status', example: 'agentwt status --no-order' },
    http: '/api/v1/status',
  },
} satisfies ProcedureGroup;
