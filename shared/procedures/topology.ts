import * as z from 'zod';
import { type ProcedureGroup, repositoryInput } from './define';

export const topologyProcedures = {
  topology: {
    summary: 'Show where each worktree is, and where it belongs',
    effect: 'read',
    input: () =>
      repositoryInput({
        prefix: z.string().optional().describe('List only branches that start with this. Tallies still count all'),
      }),
    output: async () => (await import('../topology')).repositoryTopology,
    cli: { command: 'topology', example: 'agentwt topology --prefix claude/' },
    http: '/api/v1/worktrees',
    mcp: {
      tool: 'agentwt_worktrees',
      when: 'Call it to list every worktree and branch of the repository, with what is wrong in their layout.',
    },
  },
  inspect: {
    summary: "Show where a branch's worktree belongs, and what is there",
    effect: 'read',
    input: () => repositoryInput({ branch: z.string().min(1).describe('The branch, which need not exist yet') }),
    output: async () => (await import('../topology')).inspectReport,
    cli: { command: 'inspect', positionals: ['branch'], example: 'agentwt inspect fix/cart' },
    http: '/api/v1/worktrees/inspect',
    mcp: {
      tool: 'agentwt_worktree_inspect',
      when: 'Call it before you make a worktree for a branch, to learn its path and what stands in the way.',
    },
  },
  where: {
    summary: 'Show which worktree this is, and whether it is where it belongs',
    effect: 'read',
    input: () =>
      repositoryInput({
        path: z.string().optional().describe('A folder of another worktree; if relative, to the primary checkout'),
      }),
    output: async () => (await import('../topology')).whereReport,
    cli: { command: 'where', example: 'agentwt where' },
    http: '/api/v1/worktrees/status',
    mcp: {
      tool: 'agentwt_worktree_status',
      when: 'Call it before you start work, to learn your worktree, its branch and its uncommitted changes.',
    },
  },
} satisfies ProcedureGroup;
