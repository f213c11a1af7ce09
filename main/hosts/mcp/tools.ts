import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { type ProcedureName, procedures } from '../../../shared/procedures';
import type { Procedure } from '../../../shared/procedures/define';

export interface OfferedTool {
  procedure: ProcedureName;
  input: z.ZodObject;
  listing: Tool;
}

const offset = z.int().nonnegative().optional().describe('To continue a long answer: its `more.next_offset`.');

/** A tool for each `mcp` entry of the table. None can change anything: without `confirm`, an operation only plans. */
export function listTools(): OfferedTool[] {
  return (Object.entries(procedures) as [ProcedureName, Procedure][]).flatMap(([procedure, entry]) => {
    if (!entry.mcp || entry.effect === 'action') return [];
    const fields = Object.entries(entry.input().shape).filter(([name]) => name !== 'confirm');
    const input = z.strictObject({ ...Object.fromEntries(fields), offset });
    const listing: Tool = {
      name: entry.mcp.tool,
      description: `${entry.summary}. ${entry.mcp.when}`,
      inputSchema: z.toJSONSchema(input, { io: 'input', target: 'draft-7' }) as Tool['inputSchema'],
      annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    };
    return { procedure, input, listing };
  });
}
