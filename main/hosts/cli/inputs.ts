import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import type * as z from 'zod';
import type { CommandSpec, Procedure } from '../../../shared/procedures/define';

interface Field {
  schema: z.ZodType;
  required: boolean;
  description: string;
  fallback?: unknown;
}

function fieldOf(schema: z.ZodType): Field {
  const { type, innerType, in: piped, defaultValue } = schema.def as z.core.$ZodTypeDef & Record<string, unknown>;
  const wrapped = (innerType ?? piped) as z.ZodType | undefined;
  const inner = wrapped ? fieldOf(wrapped) : { schema, required: true, description: '', fallback: undefined };
  return {
    schema: inner.schema,
    required: inner.required && !['optional', 'default', 'prefault'].includes(type),
    description: schema.description ?? inner.description,
    fallback: defaultValue ?? inner.fallback,
  };
}

function parseNumber(text: string): number {
  if (text.trim() === '' || Number.isNaN(Number(text))) throw new InvalidArgumentError('Expected a number.');
  return Number(text);
}

function addPair(text: string, pairs: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Expected KEY=VALUE.');
  return { ...pairs, [text.slice(0, at)]: text.slice(at + 1) };
}

function dashed(name: string): string {
  return name.replaceAll('_', '-');
}

function optionFor(name: string, { schema, required, description, fallback }: Field): Option {
  const { type } = schema.def;
  if (type === 'boolean') {
    if (fallback !== true) return new Option(`--${name}`, description);
    return new Option(`--no-${name}`, description && `Do not ${description[0]!.toLowerCase()}${description.slice(1)}`);
  }
  const repeatable = type === 'array' || type === 'record';
  const note = repeatable ? '(repeatable)' : fallback !== undefined && `(default: ${String(fallback)})`;
  const flags = `--${name} <${type === 'record' ? 'key=value' : 'value'}>`;
  const option = new Option(flags, [description, note].filter(Boolean).join(' ')).makeOptionMandatory(required);
  if (type === 'array') return option.argParser((text, earlier: string[] = []) => [...earlier, text]);
  if (type === 'record') return option.argParser(addPair);
  if (type === 'number') return option.argParser(parseNumber);
  return type === 'enum' ? option.choices((schema as z.ZodEnum).options.map(String)) : option;
}

function argumentFor(name: string, { schema, required, description }: Field): Argument {
  const label = dashed(name) + (schema.def.type === 'array' ? '...' : '');
  const argument = new Argument(required ? `<${label}>` : `[${label}]`, description);
  return schema.def.type === 'number' ? argument.argParser(parseNumber) : argument;
}

/** Gives `command` the arguments and options of a procedure. Returns what reads them back as its input. */
export function declareInputs(command: Command, procedure: Procedure, cli: CommandSpec): () => Record<string, unknown> {
  const fields = new Map(Object.entries(procedure.input().shape).map(([name, schema]) => [name, fieldOf(schema)]));
  const { positionals = [] } = cli;
  for (const name of positionals) command.addArgument(argumentFor(name, fields.get(name)!));

  const options = new Map<string, Option>();
  for (const [name, field] of fields) {
    const givenByHost = name === 'confirm' || (name === 'repo' && field.schema.def.type === 'string');
    if (positionals.includes(name) || givenByHost || cli.options?.[name] === null) continue;
    const option = optionFor(cli.options?.[name] ?? dashed(name), field);
    options.set(name, option);
    if (!command.options.some(({ long }) => long === option.long)) command.addOption(option);
  }

  return () => {
    const given = [
      ...positionals.map((name, i): [string, unknown] => [name, command.processedArgs[i]]),
      ...[...options].map(([name, option]): [string, unknown] => [
        name,
        command.getOptionValue(option.attributeName()),
      ]),
    ];
    return Object.fromEntries(
      given.filter(([, value]) => value !== undefined && !(Array.isArray(value) && !value.length)),
    );
  };
}
