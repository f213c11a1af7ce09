import * as z from 'zod';
import { type ProcedureGroup, repositoryInput } from './define';

export const agentProcedures = {
  check: {
    summary: 'Tell whether another worktree has unlanded changes to these files, and whether they conflict',
    effect: 'read',
    input: () =>
      repositoryInput({
        files: z
          .array(z.string().regex(/^[^\0]+$/, 'expected a path'))
          .min(1)
          .max(200)
          .describe('Files of one worktree. They need not exist yet'),
      }),
    output: async () => (await import('../agents')).checkReport,
    cli: { command: 'check', positionals: ['files'], example: 'agentwt check src/price.ts' },
    http: '/api/v1/check',
    mcp: {
      tool: 'agentwt_check',
      when: 'Call it before you edit a file, so that you can keep off the lines of other agents.',
    },
  },
  needs_you: {
    summary: 'List what needs you in all watched repositories',
    effect: 'read',
    input: () =>
      z.strictObject({
        order: z.boolean().default(true).describe('Work out conflicts'),
        cache: z.boolean().default(true).describe('Reuse earlier results'),
      }),
    output: async () => (await import('../agents')).needsYou,
    cli: { command: 'status --all', example: 'agentwt status --all' },
  },
  own_status: {
    summary: "Show this worktree's verdict, its conflicts and its place in the merge train",
    effect: 'read',
    input: () => repositoryInput({}),
    output: async () => (await import('../agents')).ownStatus,
    mcp: {
      tool: 'agentwt_own_status',
      when: 'Call it before you commit, rebase or open a pull request, and to learn whether your work has landed.',
    },
  },
  train: {
    summary: 'Show the order in which the most worktrees land without a conflict, and what blocks the others',
    effect: 'read',
    input: () => repositoryInput({}),
    output: async () => (await import('../agents')).trainReport,
    mcp: { tool: 'agentwt_train', when: 'Call it before you merge several branches, or to decide which goes first.' },
  },
} satisfies ProcedureGroup;
