import * as z from 'zod';
import type { ProcedureGroup } from './define';

const settingsOutput = async () => (await import('../settings')).settings;

export const fleetProcedures = {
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
