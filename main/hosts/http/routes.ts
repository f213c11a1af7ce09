import * as z from 'zod';
import { type ProcedureName, procedures } from '../../../shared/procedures';
import type { Procedure } from '../../../shared/procedures/define';

type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface Route {
  path: string;
  name: ProcedureName;
  procedure: Procedure;
  /** The JSON Schema of each query parameter. */
  parameters: Record<string, JsonSchema>;
  required: string[];
}

/** A GET route for each read procedure that names a path. Nothing that changes anything can have one. */
export function listRoutes(): Route[] {
  const table = Object.entries(procedures) as [ProcedureName, Procedure][];
  return table.flatMap(([name, procedure]) => {
    if (!procedure.http) return [];
    if (procedure.effect !== 'read') throw new Error(`${name} changes something, so it cannot be a GET route.`);
    const { properties = {}, required = [] } = z.toJSONSchema(procedure.input(), { io: 'input' });
    return { path: procedure.http, name, procedure, parameters: properties as Route['parameters'], required };
  });
}

/** Text that does not fit its type stays text, for the schema to refuse in its own words. */
function valueOf(text: string, { type }: JsonSchema = {}): unknown {
  if (type === 'boolean' && /^(true|false)$/.test(text)) return text === 'true';
  return (type === 'integer' || type === 'number') && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

/** A list is a repeated parameter. */
export function inputOf({ parameters }: Route, query: URLSearchParams): Record<string, unknown> {
  const entries = [...new Set(query.keys())].sort().map((name) => {
    const schema = parameters[name];
    const list = schema?.type === 'array';
    const values = query.getAll(name).map((text) => valueOf(text, list ? (schema.items as JsonSchema) : schema));
    return [name, list || values.length > 1 ? values : values[0]];
  });
  return Object.fromEntries(entries);
}
