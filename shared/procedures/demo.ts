import * as z from 'zod';
import type { ProcedureGroup } from './define';

export const demoProcedures = {
  demo: {
    summary: 'Build a small repository with a worktree in every state',
    effect: 'action',
    input: () =>
      z.strictObject({
        dir: z
          .string()
          .min(1)
          .optional()
          .describe("A new or empty folder. Default: a new one in Agentwt's data folder."),
      }),
    output: async () => z.object({ path: z.string().describe("The repository's primary checkout.") }),
    cli: { command: 'demo', positionals: ['dir'], example: 'agentwt demo ~/agentwt-demo' },
  },
} satisfies ProcedureGroup;
