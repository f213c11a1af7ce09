import { type Fields, readSmallText } from './bounded-files';

function withLowerCaseKeys(_key: unknown, value: unknown): unknown {
  if (typeof value !== 'object' || !value || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key.toLowerCase(), entry]));
}

/** A YAML mapping with lower-case keys, whose scalars all stay text. It throws with the cause when it is none. */
export async function readYamlIfPresent(path: string): Promise<Fields | undefined> {
  const text = readSmallText(path);
  if (!text?.trim()) return undefined;
  if (text.includes('\0')) throw new Error('it is not saved as UTF-8');
  const { parse } = await import('yaml');
  const value: unknown = parse(text, withLowerCaseKeys, { schema: 'failsafe', logLevel: 'error' });
  if (!value) return undefined;
  if (typeof value !== 'object' || Array.isArray(value)) throw new Error('it does not hold `key: value` lines');
  return value as Fields;
}
