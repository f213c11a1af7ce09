import * as z from 'zod';
import { confirmInput, type ProcedureGroup, repositoryInput } from './define';

const ephemeral = () => z.boolean().default(false).describe('Also move scratch worktrees, such as those of an agent');

export const migrationProcedures = {
  migrate: {
    summary: 'Move worktrees to where they belong, with everything in them',
    effect: 'operation',
    input: () =>
      repositoryInput({
        targets: z.array(z.string()).default([]).describe('Branch names or worktree paths. Default: all misplaced'),
        ephemeral: ephemeral(),
        ignore_holders: z.boolean().default(false).describe('Move it although a process or a task is in it'),
        confirm: confirmInput(),
      }),
    output: async () => (await import('../migration')).migrationReport,
    cli: { command: 'migrate', positionals: ['targets'], example: 'agentwt migrate --dry-run' },
  },
  migration_plan: {
    summary: 'Show what it would take to bring every worktree home',
    effect: 'read',
    input: () => repositoryInput({ ephemeral: ephemeral() }),
    output: async () => (await import('../migration')).migrationPlan,
    http: '/api/v1/worktrees/migration',
    mcp: {
      tool: 'agentwt_worktree_migration_plan',
      when: 'Call it to learn how misplaced worktrees would move and what blocks them. It moves nothing.',
    },
  },
  repair: {
    summary: 'Reconnect a worktree that was moved by hand, or archive and drop a stale registration',
    effect: 'operation',
    input: () =>
      repositoryInput({
        path: z.string().optional().describe("The folder's new path, or the stale registration's path or branch"),
        confirm: confirmInput(),
      }),
    output: async () => (await import('../operations')).operationReport,
    cli: { command: 'repair', positionals: ['path'], example: 'agentwt repair ../moved-by-hand' },
  },
} satisfies ProcedureGroup;
