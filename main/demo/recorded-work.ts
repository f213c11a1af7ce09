import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { gitDirAt } from '../git/git-dirs';
import { type StoredRecord, writeRecord } from '../sets/record';
import { exporting } from './shop';
import { AUTHOR, Checkout } from './stage';

const HOUR = 3600;

async function openHandbook({ stage }: Checkout): Promise<Checkout> {
  const handbook = new Checkout(stage, join(stage.folder, 'handbook'));
  mkdirSync(handbook.path);
  await handbook.git('init', '--quiet', '--initial-branch=main');
  await handbook.git('config', 'user.name', AUTHOR.name);
  await handbook.git('config', 'user.email', AUTHOR.email);
  await handbook.commit('Start the handbook', { 'README.md': '# How the shop works\n' });
  return handbook;
}

/** A worktree that has expired, and a set that spans a second repository. */
export async function recordedWork(shop: Checkout): Promise<void> {
  const { stage } = shop;
  const record = (members: Checkout[], values: Partial<StoredRecord>): void => {
    const stored = { project: shop.path, created_at: stage.tick().toISOString(), ephemeral: false, from: 'main' };
    for (const { path } of members) writeRecord(gitDirAt(path)!, { ...stored, ...values });
  };
  stage.hoursAgo(26);
  record([await shop.start('review/audit')], { ttl_seconds: 2 * HOUR, custom: { agent: 'review' } });

  const handbook = await openHandbook(shop);
  const code = await shop.start('returns', { at: 'sets/returns/shop' });
  const pages = await handbook.start('returns', { at: 'sets/returns/handbook' });
  record([code, pages], {
    set: join(stage.folder, 'sets/returns'),
    ttl_seconds: 7 * 24 * HOUR,
    custom: { ticket: '61' },
  });
  await code.commit('Take returns for thirty days', {
    'src/returns.ts': exporting('canReturn(days: number): boolean', 'return days <= 30;'),
  });
  await pages.commit('Explain returns', { 'returns.md': '# Returns\n\nWe take goods back for thirty days.\n' });
  await handbook.squash('returns', 'Explain returns (#4)');
}
