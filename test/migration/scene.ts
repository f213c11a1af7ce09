import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { expect, onTestFinished, type TestContext } from 'vitest';
import type { MigrationReport } from '../../shared/migration';
import { call } from '../support/call';
import { sandbox } from '../support/isolate';
import { operate } from '../support/operate';
import { type Checkout, describeFolder } from '../support/repo';

export * from './trees';

export const migrate = (at: { path: string }, input = {}) => operate(at, 'migrate', input) as Promise<MigrationReport>;

/** Git knows every worktree where it is, and no staging folder or draft is left in `folders`. */
export async function expectTidy(repo: Checkout, ...folders: string[]) {
  expect(repo.git('worktree', 'list', '--porcelain')).not.toContain('prunable');
  expect((await call(repo, 'topology')).findings).toEqual([]);
  const names = [sandbox(), ...folders].flatMap((folder) => Object.keys(describeFolder(folder)));
  expect(names.filter((name) => /\.agentwt-(moving|copy|new)|-before-move-/.test(name))).toEqual([]);
}

/** An empty folder on another device than the sandbox's. */
export function otherDevice({ skip }: Pick<TestContext, 'skip'>) {
  if (!existsSync('/dev/shm') || statSync('/dev/shm').dev === statSync(sandbox()).dev) skip('It needs /dev/shm.');
  const folder = mkdtempSync('/dev/shm/agentwt-test-');
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const namesIn = (folder: string) => readdirSync(folder).sort();
