import * as z from 'zod';
import type { ProcedureGroup } from './define';

const settingsOutput = async () => (await import('../settings')).settings;
const folderInput = (description: string) => z.strictObject({ path: z.string().min(1).describe(description) });
const repositoryOutput = async () => (await import('../fleet')).namedRepository;

export const fleetProcedures = {
  fleet: {
    summary: 'Read every watched repository',
    effect: 'read',
    input: () => z.strictObject({}),
    output: async () => (await import('../fleet')).fleet,
  },
  add_repository: {
    summary: 'Watch a repository',
    effect: 'action',
    input: () => folderInput('Any folder of the repository'),
    output: repositoryOutput,
    cli: { command: 'repo add', positionals: ['path'], example: 'agentwt repo add ~/code/shop' },
  },
  forget_repository: {
    summary: 'Stop watching a repository, and leave it as it is',
    effect: 'action',
    input: () => folderInput('Any folder of the repository'),
    output: repositoryOutput,
    cli: { command: 'repo forget', positionals: ['path'], example: 'agentwt repo forget ~/code/shop' },
  },
  scan_folder: {
    summary: 'Find the repositories below a folder, without adding them',
    effect: 'read',
    input: () => folderInput('The folder to search'),
    output: async () => (await import('../fleet')).folderScan,
  },
  settings: {
    summary: 'Read the settings',
    effect: 'read',
    input: () => z.strictObject({}),
    output: settingsOutput,
  },
  change_settings: {
    summary: 'Replace the named top-level settings',
    effect: 'action',
    input: () => z.strictObject({ changes: z.record(z.string(), z.json()) }),
    output: settingsOutput,
  },
} satisfies ProcedureGroup;
