import * as z from 'zod';
import { confirmInput, type ProcedureGroup, repositoryInput } from './define';

// `set exec` is not here: it runs any command, so only the command line has it.

const report = async () => (await import('../operations')).operationReport;
const toggle = (description: string) => z.boolean().default(false).describe(description);
const name = () => z.string().min(1).describe("The set's name, or its folder");
const from = () => z.string().min(1).optional().describe('Where a new branch starts. Default: the fresher trunk');
const members = () => z.array(z.string().min(1)).describe('A project of the workspace, or the path of a repository');
const recordInputs = () => ({
  ttl: z.string().optional().describe('How long until `prune` may take it, such as 2h or 7d'),
  ephemeral: toggle('Let `prune` take it at any age'),
  meta: z
    .record(z.string().min(1).max(100), z.string().max(2000), 'Give KEY=VALUE, with a key of 1 to 100 characters')
    .optional()
    .describe('A custom value to record'),
});

export const setProcedures = {
  create: {
    summary: 'Create a worktree that is ready to work in',
    effect: 'operation',
    input: () =>
      repositoryInput({
        branch: z.string().describe('A new branch, an existing one, or one on a remote'),
        from: from(),
        ...recordInputs(),
        confirm: confirmInput(),
      }),
    output: report,
    cli: {
      command: 'create',
      positionals: ['branch'],
      example: 'agentwt create fix/cart --ttl 2h --meta agent=review',
    },
  },
  set_create: {
    summary: 'Create a set: one worktree in each of several repositories',
    effect: 'operation',
    input: () =>
      repositoryInput({
        name: z.string().describe('ASCII letters, digits, - and _'),
        repositories: members().optional(),
        branch: z.string().optional().describe("The members' branch. Default: the set's name"),
        from: from(),
        ...recordInputs(),
        confirm: confirmInput(),
      }),
    output: report,
    cli: {
      command: 'set create',
      positionals: ['name'],
      options: { repositories: 'repo' },
      example: 'agentwt set create login --repo api --repo web',
    },
  },
  set_add: {
    summary: 'Add repositories to a set',
    effect: 'operation',
    input: () =>
      repositoryInput({
        name: name(),
        repositories: members().min(1),
        branch: z.string().optional().describe('Their branch. Default: that of the other members'),
        from: from(),
        confirm: confirmInput(),
      }),
    output: report,
    cli: {
      command: 'set add',
      positionals: ['name'],
      options: { repositories: 'repo' },
      example: 'agentwt set add login --repo docs',
    },
  },
  set_remove: {
    summary: 'Move a whole set to the archive',
    effect: 'operation',
    input: () =>
      repositoryInput({
        name: name(),
        force: toggle('Also take work that is uncommitted or has not landed'),
        delete_branch: toggle("Delete the members' local branches too"),
        ignore_holders: toggle('Go ahead although a task or a process holds it'),
        confirm: confirmInput(),
      }),
    output: report,
    cli: { command: 'set remove', positionals: ['name'], example: 'agentwt set remove login --delete-branch' },
  },
  set_list: {
    summary: 'List the sets, with their members and records',
    effect: 'read',
    input: () => repositoryInput({}),
    output: async () => (await import('../sets')).setList,
    cli: { command: 'set list', example: 'agentwt set list' },
  },
  set_status: {
    summary: 'Judge each member of a set',
    effect: 'read',
    input: () => repositoryInput({ name: name() }),
    output: async () => (await import('../sets')).setStatus,
    cli: { command: 'set status', positionals: ['name'], example: 'agentwt set status login' },
  },
  set_diff: {
    summary: 'Show what each member of a set has changed',
    effect: 'read',
    input: () => repositoryInput({ name: name() }),
    output: async () => (await import('../sets')).setDiff,
    cli: { command: 'set diff', positionals: ['name'], example: 'agentwt set diff login' },
  },
  prune: {
    summary: 'Archive expired, ephemeral and orphaned worktrees and sets that hold no work',
    effect: 'operation',
    input: () =>
      repositoryInput({
        strict: toggle('Fail if anything could not be read or judged'),
        delete_branch: toggle('Delete their local branches too'),
        confirm: confirmInput(),
      }),
    output: report,
    cli: { command: 'prune', example: 'agentwt prune --dry-run' },
  },
} satisfies ProcedureGroup;
