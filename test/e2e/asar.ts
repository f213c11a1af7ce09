import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPackage } from '@electron/asar';
import { expect, type Page } from '@playwright/test';
import { sandbox } from '../support/isolate';
import { Checkout, describeFolder } from '../support/repo';
import { callFromPage } from './launch';

const PAYLOAD_BYTES = 1_000_000;

async function carryOut(page: Page, name: string, input: object) {
  const { value: planned, error } = await callFromPage(page, name, input);
  expect(error).toBeUndefined();
  const confirm = planned.plan.items.map(({ fingerprint }) => fingerprint);
  expect(await callFromPage(page, name, { ...input, confirm })).toMatchObject({
    value: { state: 'applied', ok: true },
  });
}

/** Removes a worktree that holds a real Electron archive and a false one, and expects them back byte for byte. */
export async function removeAndRestoreAsar(page: Page, repo: Checkout, worktree: Checkout) {
  const archive = join(sandbox(), 'real.asar');
  await createPackage(
    new Checkout(join(sandbox(), 'contents')).write({ 'index.js': randomBytes(PAYLOAD_BYTES) }).path,
    archive,
  );
  worktree.write({ 'release/app.asar': readFileSync(archive), 'notes.asar': 'text', 'folder.asar/file': 'text' });
  const before = describeFolder(worktree.path);
  // Electron's own view of an archive is a folder, in which nothing takes up room.
  const { value: use } = await callFromPage(page, 'disk_use', { repo: repo.path, targets: [worktree.path] });
  expect(use.rows[0].bytes).toBeGreaterThan(PAYLOAD_BYTES);

  await carryOut(page, 'remove', { repo: repo.path, targets: [worktree.path], force: true });
  expect(existsSync(worktree.path)).toBe(false);
  await carryOut(page, 'undo', { repo: repo.path });
  expect(describeFolder(worktree.path)).toEqual(before);
}
