import { execFile } from 'node:child_process';
import { MIB } from './bounded-files';

/** Runs a system tool outside every worktree. Exit code 1 is an answer: it met something that it could not read. */
export function runProgram(program: string, args: string[]): Promise<{ stdout: string; stderr: string }> {
  const env = { PATH: `${process.env.PATH}:/usr/bin:/bin:/usr/sbin`, LC_ALL: 'C', TZ: 'UTC' };
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd: '/', env, timeout: 20_000, maxBuffer: 64 * MIB }, (error, stdout, stderr) => {
      if (error && error.code !== 1)
        reject(new Error(`${program} failed: ${stderr.trim() || error.code || 'timeout'}`));
      else resolve({ stdout, stderr });
    });
  });
}
