import * as z from 'zod';
import { confirmInput, type ProcedureGroup, repositoryInput } from './define';

const report = async () => (await import('../operations')).operationReport;
const target = () => z.string().describe('A branch name or a worktree path');
const into = () => z.string().optional().describe("The branch to land on. Default: the primary checkout's");

export const landingProcedures = {
  merge: {
    summary: "Merge a worktree's commits, or change nothing",
    effect: 'operation',
    input: () => repositoryInput({ target: target(), into: into(), confirm: confirmInput() }),
    output: report,
    cli: { command: 'merge', positionals: ['target'], example: 'agentwt merge claude/cart' },
  },
  cherry_pick: {
    summary: "Copy a worktree's commits, all or none",
    effect: 'operation',
    input: () =>
      repositoryInput({
        target: target(),
        commits: z.array(z.string()).default([]).describe('Default: those not yet applied'),
        into: into(),
        confirm: confirmInput(),
      }),
    output: report,
    cli: {
      command: 'cherry-pick',
      positionals: ['target', 'commits'],
      example: 'agentwt cherry-pick claude/cart a1b2c3d',
    },
  },
  sync: {
    summary: 'Merge the branch that a worktree started from into it',
    effect: 'operation',
    input: () => repositoryInput({ target: target(), confirm: confirmInput() }),
    output: report,
    cli: { command: 'sync', positionals: ['target'], example: 'agentwt sync claude/cart' },
  },
  land: {
    summary: 'Land the train on the trunk, step by step',
    effect: 'operation',
    input: () =>
      repositoryInput({
        targets: z
          .array(z.string())
          .default([])
          .describe('Take these and no others, even if they would start unticked'),
        branches: z.boolean().default(false).describe('Put branches without a worktree on the train too'),
        confirm: confirmInput(),
      }),
    output: report,
    cli: { command: 'land', positionals: ['targets'], example: 'agentwt land --dry-run' },
  },
} satisfies ProcedureGroup;
