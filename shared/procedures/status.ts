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
  conflict: {
    summary: 'Show the lines over which a row clashes with another row, or with the trunk',
    effect: 'read',
    input: () =>
      repositoryInput({
        target: z.string().describe('A branch name or a worktree path'),
        other: z.string().optional().describe('The other side. Default: the trunk'),
      }),
    output: async () => (await import('../order')).conflictDetail,
    cli: { command: 'conflict', positionals: ['target', 'other'], example: 'agentwt conflict claude/cart claude/tax' },
  },
} satisfies ProcedureGroup;
