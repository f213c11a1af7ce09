import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LiveFleet } from '../../../main/fleet/live-fleet';
import { recallOpening, saveOpening } from '../../../main/hosts/desktop/opening';
import { call } from '../../support/call';
import { makeRepo } from '../../support/repo';

async function runOnce() {
  const repo = makeRepo();
  await call(repo, 'add_repository', { path: '.' });
  const fleet = new LiveFleet(() => {});
  await fleet.snapshot();
  await fleet.refresh();
  await saveOpening('build', fleet);
  await fleet.stop();
  return repo;
}

test('the next launch opens on the last readings, marked as such, unless the build or the settings differ', async () => {
  const repo = await runOnce();
  expect(JSON.parse(recallOpening('build'))).toMatchObject({
    settings: { dismissed: [] },
    repositories: [{ path: repo.path, phase: 'remembered', document: { rows: [{ label: 'main' }] } }],
  });
  expect(recallOpening('another build')).toBeUndefined();
  await call(repo, 'forget_repository', { path: '.' });
  expect(recallOpening('build')).toBeUndefined();
});

test('a damaged opening is passed over', async () => {
  await runOnce();
  const file = join(process.env.AGENTWT_HOME, 'cache/opening-v1');
  const sound = readFileSync(file, 'utf8');
  for (const damaged of ['', sound.slice(0, -1), sound.replace('"rows"', '"rowz"'), sound.split('\n')[1]]) {
    writeFileSync(file, damaged);
    expect(recallOpening('build')).toBeUndefined();
  }
});
