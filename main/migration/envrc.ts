import { execFile } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../shared/errors';
import type { EnvrcApproval } from '../../shared/migration';
import { findProgram } from '../details/find-program';
import { realPath, unlessMissing } from '../system/files';

/** What direnv says of a checkout's own `.envrc`. */
export type EnvrcTrust = 'allowed' | 'denied' | 'unset';

// Up to 2.32 direnv prints a boolean, and from 2.33 a number.
const TRUST = new Map<string | undefined, EnvrcTrust>([
  ['true', 'allowed'],
  ['0', 'allowed'],
  ['2', 'denied'],
]);

function readEnvrc(checkout: string): Buffer | undefined {
  const file = join(checkout, '.envrc');
  return unlessMissing(() => (statSync(file).isFile() ? readFileSync(file) : undefined));
}

async function runDirenv(direnv: string, cwd: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(direnv, args, { cwd, env: { ...process.env, PWD: cwd }, timeout: 10_000 })).stdout;
}

async function askTrust(direnv: string, checkout: string): Promise<EnvrcTrust> {
  const status = await runDirenv(direnv, checkout, 'status');
  const found = /^Found RC path (.*)$/m.exec(status)?.[1];
  // The search walks upward, so the answer may be about another file.
  if (!found || realPath(found) !== realPath(join(checkout, '.envrc'))) return 'unset';
  return TRUST.get(/^Found RC allowed (\S+)$/m.exec(status)?.[1]) ?? 'unset';
}

/** To be asked before a move, as an approval names the file's path. */
export async function readEnvrcTrust(checkout: string): Promise<EnvrcTrust> {
  try {
    const direnv = readEnvrc(checkout) && findProgram('direnv');
    return direnv ? await askTrust(direnv, checkout) : 'unset';
  } catch {
    return 'unset';
  }
}

async function carry(primary: string, worktree: string, own: EnvrcTrust): Promise<EnvrcApproval> {
  const content = readEnvrc(worktree);
  if (!content) return { outcome: 'no_envrc' };
  const direnv = findProgram('direnv');
  if (!direnv) return { outcome: 'direnv_absent' };
  if (own === 'denied') return { outcome: 'failed', message: 'You had denied it at its old path.' };
  if (own === 'unset') {
    if (!readEnvrc(primary)?.equals(content)) return { outcome: 'differs' };
    if ((await askTrust(direnv, primary)) !== 'allowed') return { outcome: 'not_approved_in_primary' };
  }
  await runDirenv(direnv, worktree, 'allow', join(worktree, '.envrc'));
  return { outcome: 'approved' };
}

/**
 * Approves a worktree's `.envrc` only if the user has approved the same bytes: in the primary checkout, or, as `own`
 * says, in this worktree before it moved. It never throws.
 */
export function carryEnvrcApproval(
  primary: string,
  worktree: string,
  own: EnvrcTrust = 'unset',
): Promise<EnvrcApproval> {
  return carry(primary, worktree, own).catch((error: unknown) => {
    const message = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
    return { outcome: 'failed', message: stripVTControlCharacters(message) };
  });
}

/** A sentence for the user, where there is something to tell. */
export function describeEnvrc(envrc: EnvrcApproval): string | undefined {
  const advice = 'Read it, then run `direnv allow` there.';
  if (envrc.outcome === 'approved') return 'The direnv approval was carried over.';
  if (envrc.outcome === 'differs') return `Its .envrc is not the primary checkout's. ${advice}`;
  if (envrc.outcome === 'not_approved_in_primary') return `Its .envrc has no approval to carry over. ${advice}`;
  return envrc.outcome === 'failed' ? `Its .envrc was not approved: ${envrc.message}` : undefined;
}
