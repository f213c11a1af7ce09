import * as z from 'zod';
import { description, version } from '../../../package.json';
import { REFUSALS } from './refusals';
import { listRoutes, type Route } from './routes';

const errorBody = z.object({
  error: z.object({
    code: z.enum(Object.keys(REFUSALS)),
    message: z.string(),
    remedy: z.string(),
    cause: z.string().optional().describe('The finer code that the command line gives, where it differs.'),
  }),
});

const ref = (kind: string, name: string): object => ({ $ref: `#/components/${kind}/${name}` });
const jsonOf = (name: string): object => ({ 'application/json': { schema: ref('schemas', name) } });

/** Answers may gain fields, so their objects are left open. */
function schemaOf(type: z.ZodType): object {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(type, {
    override({ jsonSchema }) {
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return schema;
}

function operationOf({ name, procedure, parameters, required }: Route): object {
  const refusals = Object.entries(REFUSALS).map(([code, { status }]) => [status, ref('responses', code)]);
  return {
    operationId: name,
    summary: procedure.summary,
    tags: ['Agentwt'],
    parameters: Object.entries(parameters).map(([parameter, { description: meaning, ...schema }]) => ({
      name: parameter,
      in: 'query',
      required: required.includes(parameter),
      description: meaning,
      schema,
    })),
    responses: {
      200: { description: 'Read from git on this call.', content: jsonOf(name) },
      ...Object.fromEntries(refusals),
    },
  };
}

export async function describeApi(): Promise<object> {
  const routes = listRoutes();
  const answers = await Promise.all(
    routes.map(async ({ name, procedure }) => [name, schemaOf(await procedure.output())]),
  );
  const refusals = Object.entries(REFUSALS).map(([code, { meaning }]) => [
    code,
    { description: `\`${code}\`: ${meaning}`, content: jsonOf('error') },
  ]);
  return {
    openapi: '3.1.0',
    info: { title: 'Agentwt', version, description },
    security: [{ token: [] }],
    paths: Object.fromEntries(routes.map((route) => [route.path, { get: operationOf(route) }])),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer', description: '`agentwt serve` prints it.' } },
      responses: Object.fromEntries(refusals),
      schemas: { ...Object.fromEntries(answers), error: schemaOf(errorBody) },
    },
  };
}
