import * as z from 'zod';
import { type ProcedureGroup, repositoryInput } from './define';

export const holderProcedures = {
  uncommitted: {
    summary: 'Show uncommitted work, and whether it is held, recent or abandoned',
    effect: 'read',
    input: () =>
      repositoryInput({
        older_than: z
          .string()
          .optional()
          .describe('The age at which work that nothing holds is abandoned, such as 12h'),
      }),
    output: async () => (await import('../holders')).uncommittedReport,
    cli: { command: 'uncommitted', example: 'agentwt uncommitted --older-than 2h' },
    http: '/api/v1/worktrees/uncommitted',
    mcp: {
      tool: 'agentwt_worktree_uncommitted',
      when: 'Call it to find work that was left uncommitted in linked worktrees, and what still holds it.',
    },
  },
} satisfies ProcedureGroup;
