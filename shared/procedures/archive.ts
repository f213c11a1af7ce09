import * as z from 'zod';
import { confirmInput, type ProcedureGroup, repositoryInput } from './define';

const report = async () => (await import('../operations')).operationReport;
const flag = (description: string) => z.boolean().default(false).describe(description);
const everywhere = () => flag('Cover every repository, as it does outside one');
const force = () => flag('Also take unlanded or uncommitted work, which goes to the archive');
const ignoreHolders = () => flag('Pass a shell, an editor or a task that holds it, but never a live agent');
const elsewhere = () => flag('Take the other path or branch that is offered where the old one is taken');
const targets = () => z.array(z.string().min(1)).describe('Branch names or worktree paths');
const entries = () => z.array(z.string().min(1)).min(1).describe('Archive entries, by id or label');

export const archiveProcedures = {
  remove: {
    summary: 'Move worktrees to the archive',
    effect: 'operation',
    input: () =>
      repositoryInput({
        targets: targets().min(1),
        force: force(),
        delete_branch: flag('Delete the local branch too'),
        ignore_holders: ignoreHolders(),
        confirm: confirmInput(),
      }),
    output: report,
    cli: { command: 'remove', positionals: ['targets'], example: 'agentwt remove claude/cart --delete-branch' },
  },
  clean: {
    summary: 'Move what has landed to the archive, with its branches',
    effect: 'operation',
    input: () =>
      repositoryInput({
        targets: targets().default([]).describe('Take these and no others, even if they would start unticked'),
        all: flag('Cover every watched repository'),
        ignore_holders: ignoreHolders(),
        confirm: confirmInput(),
      }),
    output: report,
    cli: { command: 'clean', positionals: ['targets'], example: 'agentwt clean --dry-run' },
  },
  archive_list: {
    summary: 'List what was removed and can be restored',
    effect: 'read',
    input: () =>
      repositoryInput({ all: everywhere(), sizes: z.boolean().default(true).describe('Measure the entries') }),
    output: async () => (await import('../archive')).archiveList,
    cli: { command: 'archive list', example: 'agentwt archive list --all' },
  },
  archive_restore: {
    summary: 'Bring archive entries back as they were',
    effect: 'operation',
    input: () =>
      repositoryInput({
        ids: entries(),
        path: z.string().min(1).optional().describe('Restore it at this path'),
        branch: z.string().min(1).optional().describe('Restore it on a branch of this name'),
        elsewhere: elsewhere(),
        confirm: confirmInput(),
      }),
    output: report,
    cli: { command: 'archive restore', positionals: ['ids'], example: 'agentwt archive restore claude/cart' },
  },
  archive_slim: {
    summary: 'Delete the rebuildable folders of archive entries for good',
    effect: 'operation',
    input: () => repositoryInput({ ids: entries(), confirm: confirmInput() }),
    output: report,
    cli: { command: 'archive slim', positionals: ['ids'], example: 'agentwt archive slim claude/cart' },
  },
  archive_purge: {
    summary: 'Delete archive entries for good',
    effect: 'operation',
    input: () => repositoryInput({ ids: entries(), confirm: confirmInput() }),
    output: report,
    cli: { command: 'archive purge', positionals: ['ids'], example: 'agentwt archive purge claude/cart' },
  },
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
        elsewhere: elsewhere(),
        force: force(),
        ignore_holders: ignoreHolders(),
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
