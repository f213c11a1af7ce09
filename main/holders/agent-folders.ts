import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function codexHome(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), '.codex'));
}
