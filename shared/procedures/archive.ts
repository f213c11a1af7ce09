import * as z from 'zod';
import { confirmInput, type ProcedureGroup, repositoryInput } from './define';

const report = async () => (await import('../operations')).operationReport;
const everywhere = () => z.boolean().default(false).describe('Cover every repository, as it does outside one');

export const archiveProcedures = {
  unlock: {
    summary: "Lift a worktree's lock",
    effect: 'operation',
    input: () =>
      repositoryInput({ target: z.string().describe('A branch name or a worktree path'), confirm: confirmInput() }),
    output: report,
    cli: { command: 'unlock', positionals: ['target'], example: 'agentwt unlock claude/cart' },
  },
  undo: {
    summary: 'Reverse the last operation',
    effect: 'operation',
    input: () =>
      repositoryInput({
        id: z.string().optional().describe('An entry of the journal. Default: the last one in this repository'),
        confirm: confirmInput(),
      }),
    output: report,
    cli: { command: 'undo', positionals: ['id'], example: 'agentwt undo' },
  },
  log: {
    summary: 'Show the journal of operations',
    effect: 'read',
    input: () =>
      repositoryInput({
        all: everywhere(),
        limit: z.int().positive().default(50).describe('How many entries to show'),
      }),
    output: async () => (await import('../operations')).journal,
    cli: { command: 'log', example: 'agentwt log --limit 5' },
  },
} satisfies ProcedureGroup;
