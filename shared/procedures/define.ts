import * as z from 'zod';

/** Inputs other than `positionals`, `repo` and `confirm` become options: `older_than` is `--older-than`. */
export interface CommandSpec {
  /** `archive list` is nested. `status --all` runs this procedure in place of the one named `status`. */
  command: string;
  /** An array takes all the remaining words, those after `--` too. */
  positionals?: string[];
  /** Other names for options, by input: `{ repositories: 'repo' }`. `null` leaves an input out. */
  options?: Record<string, string | null>;
  example: string;
}

/** One capability. Schemas are built on demand, so that a command pays only for its own. */
export interface Procedure {
  summary: string;
  /** `read` changes nothing. `operation` plans, then acts on `confirm`. `action` acts at once and risks no work. */
  effect: 'read' | 'operation' | 'action';
  input: () => z.ZodObject;
  output: () => Promise<z.ZodType>;
  cli?: CommandSpec;
  /** The path of its GET route. */
  http?: string;
  /** `when` tells an agent when to call the tool. */
  mcp?: { tool: string; when: string };
}

export type ProcedureGroup = Record<string, Procedure>;

/** The input of a procedure about one repository. */
export function repositoryInput<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<{ repo: z.ZodOptional<z.ZodString> } & Shape, z.core.$strict> {
  const repo = z.string().optional().describe('A folder of the repository. Default: where Agentwt was started.');
  return z.strictObject({ repo, ...shape });
}

export function confirmInput(): z.ZodOptional<z.ZodArray<z.ZodString>> {
  return z.array(z.string()).optional().describe('The fingerprints of the plan items to carry out.');
}
