import * as z from 'zod';
import { type ProcedureGroup, repositoryInput } from './define';

const targetInput = () => z.string().min(1).describe("A row's id, a branch or a worktree's path");
const fetchOutput = async () => (await import('../details')).fetchState;

export const detailProcedures = {
  diff: {
    summary: "Show a row's changes against its base, committed and uncommitted",
    effect: 'read',
    input: () => repositoryInput({ target: targetInput() }),
    output: async () => (await import('../details')).rowDiff,
  },
  disk_use: {
    summary: 'Measure worktrees on disk, with the share that can be rebuilt',
    effect: 'read',
    input: () => repositoryInput({ targets: z.array(targetInput()).optional().describe('Default: every worktree') }),
    output: async () => (await import('../details')).diskUse,
  },
  openers: {
    summary: 'Find the editors, terminals and file managers that are installed',
    effect: 'read',
    input: () => z.strictObject({}),
    output: async () => (await import('../details')).openers,
  },
  open: {
    summary: 'Open a worktree in the editor, a terminal or the file manager',
    effect: 'action',
    input: () =>
      repositoryInput({
        target: targetInput(),
        in: z.enum(['editor', 'terminal', 'file_manager']).default('editor').describe('What to open it in'),
      }),
    output: async () => z.object({ path: z.string(), program: z.string() }),
    cli: { command: 'open', positionals: ['target'], example: 'agentwt open claude/cart --in terminal' },
  },
  pull_requests: {
    summary: 'Ask `gh` for the pull request and checks of each branch, where that is switched on',
    effect: 'read',
    input: () =>
      repositoryInput({ refresh: z.boolean().default(false).describe('Ask again, however fresh the answer') }),
    output: async () => (await import('../details')).pullRequests,
  },
  last_fetch: {
    summary: 'Tell when the repository last fetched',
    effect: 'read',
    input: () => repositoryInput({}),
    output: fetchOutput,
  },
  fetch: {
    summary: 'Fetch the remotes',
    effect: 'action',
    input: () => repositoryInput({}),
    output: fetchOutput,
  },
} satisfies ProcedureGroup;
