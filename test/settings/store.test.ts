import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { changeSettings, readSettings, settingsPath } from '../../main/settings/store';
import { writeFile } from '../support/agents';
import { call } from '../support/call';
import { makeRepo } from '../support/repo';

const store = (settings) => writeFile(settingsPath(), JSON.stringify(settings));
const stored = () => JSON.parse(readFileSync(settingsPath(), 'utf8'));
const marks = ({ rows, findings }) => [rows.map((row) => row.holds_queued_branch), findings];

test.for([['main'], [null], [['main', 7]]])('queued_branches %j marks nothing, and is kept', async ([value]) => {
  const repo = makeRepo();
  store({ queued_branches: value });
  expect(marks(await call(repo, 'status'))).toEqual([[undefined], [expect.stringContaining(JSON.stringify(value))]]);
  await call(repo, 'add_repository', { path: repo.path });
  expect(stored()).toMatchObject({ queued_branches: value, repositories: [{ path: repo.path }] });

  await expect(changeSettings(() => ({ queued_branches: value }))).rejects.toMatchObject({ code: 'invalid_input' });
  await changeSettings(() => ({ queued_branches: ['main'] }));
  expect(marks(await call(repo, 'status'))).toEqual([['main'], []]);
});

test("one repository's unreadable queued_branches concerns that one alone, and is not overwritten", async () => {
  const [shop, api] = [makeRepo(), makeRepo(undefined, { name: 'api' })];
  const settings = { queued_branches: ['main'], repositories: [{ path: shop.path, queued_branches: 'main' }] };
  store(settings);
  expect(marks(await call(shop, 'status'))).toEqual([[undefined], [expect.stringContaining('queued_branches')]]);
  expect(marks(await call(api, 'status'))).toEqual([['main'], []]);
  await expect(call(api, 'add_repository', { path: api.path })).rejects.toMatchObject({ code: 'settings_damaged' });
  expect(stored()).toEqual(settings);
});

test.for([
  ['{"repositories": [{"path": "/shop", "check_comand": ["make"]}]}', /repositories\.0.*check_comand/],
  ['{"landing_branches": "develop"}', /landing_branches/],
  ['{\n"noise": [],\n}', /on line 3$/],
  [Buffer.from('\ufeff{}', 'utf16le'), /UTF-8/],
])('any other fault is an error that names it (%#)', async ([content, cause]) => {
  writeFile(settingsPath(), content);
  await expect(readSettings()).rejects.toMatchObject({
    code: 'settings_damaged',
    message: expect.stringMatching(cause),
  });
});

test("a repository's settings apply when its path starts with ~", async () => {
  const repo = makeRepo(undefined, { name: 'home/shop' });
  store({ repositories: [{ path: '~/shop', queued_branches: ['main'] }] });
  expect(marks(await call(repo, 'status'))).toEqual([['main'], []]);
});

test('a file with a byte order mark and CRLF reads like a clean one', async () => {
  writeFile(settingsPath(), '\ufeff{\r\n"merge_method": "squash"\r\n}\r\n');
  expect((await readSettings()).merge_method).toBe('squash');
});
