import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from 'vite';
import { afterAll, expect } from 'vitest';
import { pendingIds } from '../../main/operations/journal';
import { recoverInterrupted } from '../../main/operations/recovery';
import type { OperationReport } from '../../shared/operations';
import type { ProcedureName } from '../../shared/procedures';
import { enterSandbox } from './isolate';

let outDir: string | undefined;
let built: Promise<unknown> | undefined;
afterAll(() => void (outDir && rmSync(outDir, { recursive: true, force: true })));

async function childScript() {
  outDir ??= mkdtempSync(join(tmpdir(), 'agentwt-child-'));
  chmodSync(outDir, 0o755);
  await (built ??= build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true, external: ['electron', '@parcel/watcher'] },
    build: {
      ssr: join(import.meta.dirname, 'child-main.ts'),
      outDir,
      rolldownOptions: { output: { format: 'cjs', entryFileNames: 'child.cjs', chunkFileNames: '[name]-[hash].cjs' } },
    },
  }));
  return join(outDir, 'child.cjs');
}

/** Carries out an operation in a real child process. Undefined means that it was killed before change `dieAt`. */
export async function operateInChild(
  at: { path: string },
  name: ProcedureName,
  input: object = {},
  dieAt?: number,
  user = {},
) {
  const request = JSON.stringify({ cwd: at.path, name, input: { confirm: ['*'], ...input }, dieAt });
  // In a process group of its own, so that the gits that it started die with it.
  const child = spawn(process.execPath, [await childScript(), request], { detached: true, ...user });
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  if (signal === 'SIGKILL') return undefined;
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout) as OperationReport;
}

export interface CrashScene {
  at: { path: string };
  name: ProcedureName;
  input?: object;
  /** Asserts that nothing is lost. It runs after each kill and its recovery, and after the run that survives. */
  check(recovered: string[]): unknown;
}

/**
 * Kills an operation before its first change (a write, rename or deletion, or a git that is not only reading),
 * then before its second, and so on until it survives. `arrange` builds the scene anew in a fresh sandbox each time.
 * Returns the number of kills.
 */
export async function killAtEachStep(arrange: () => CrashScene | Promise<CrashScene>) {
  for (let dieAt = 1; ; dieAt++) {
    const leave = enterSandbox();
    try {
      const { at, name, input, check } = await arrange();
      const report = await operateInChild(at, name, input, dieAt);
      const recovered = await recoverInterrupted();
      expect(pendingIds(), recovered.join('\n')).toEqual([]);
      await check(recovered);
      if (!report) continue;
      expect(report, JSON.stringify(report.results)).toMatchObject({ state: 'applied', ok: true });
      return dieAt - 1;
    } catch (error) {
      if (error instanceof Error) error.message = `Killed before change ${dieAt}: ${error.message}`;
      throw error;
    } finally {
      leave();
    }
  }
}
