import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryFolder, manifestPath } from '../../main/archive/manifest';
import { journalIds } from '../../main/operations/journal';
import { dataPath } from '../../main/system/data-folder';
import { landed, landedScene } from '../archive/scene';
import { call } from '../support/call';
import { succeed } from '../support/operate';
import { damagedLines, runs, withBrokenBytes } from './fuzz';

async function twoRemovals() {
  const { repo } = landedScene();
  landed(repo, 'tax');
  for (const target of ['cart', 'tax']) await succeed(repo, 'remove', { targets: [target], delete_branch: true });
  return repo;
}

function fuzz(file, contents, check) {
  const property = fc.asyncProperty(contents, async (content) => {
    writeFileSync(file, content);
    await check();
  });
  return fc.assert(property, runs(40));
}
const recordsIn = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function manifestScene() {
  const repo = await twoRemovals();
  const { id } = (await call(repo, 'archive_list')).entries.find(({ label }) => label === 'cart');
  const check = async () =>
    expect((await call(repo, 'archive_list', { sizes: false })).entries.map(({ label }) => label)).toContain('tax');
  return { file: manifestPath(id, 'entry'), check };
}

async function journalScene() {
  const repo = await twoRemovals();
  const [newer, older] = journalIds();
  const check = async () => expect((await call(repo, 'log')).entries.map(({ id }) => id)).toContain(newer);
  return { file: dataPath('journal', `${older}.jsonl`), check };
}

const cutShort = (file) => {
  const bytes = readFileSync(file);
  return fc
    .tuple(fc.nat(bytes.length), fc.nat(9))
    .map(([at, zeros]) => Buffer.concat([bytes.subarray(0, at), Buffer.alloc(zeros)]));
};

test.for([
  ['manifest', manifestScene],
  ['journal entry', journalScene],
])('a %s that a crash cut short, or ended with zeros, hides no other', async ([, arrange]) => {
  const { file, check } = await arrange();
  await fuzz(file, cutShort(file), check);
});

test('a manifest with any wrong field hides no other', async () => {
  const { file, check } = await manifestScene();
  await fuzz(
    file,
    fc.oneof(withBrokenBytes(readFileSync(file, 'utf8')), damagedLines(JSON.parse(readFileSync(file, 'utf8')))),
    check,
  );
});

test('a journal entry with any wrong field hides no other', async () => {
  const { file, check } = await journalScene();
  // What a newer release has done or undone is unknown, so the log refuses.
  const isNewer = (error) => expect(error).toMatchObject({ code: 'journal_too_new' });
  await fuzz(file, damagedLines(...recordsIn(file)), () => check().catch(isNewer));
});

test('a remembered size that is damaged is measured again', async () => {
  const { repo } = landedScene();
  const { results } = await succeed(repo, 'remove', { targets: ['cart'] });
  const check = async () =>
    expect((await call(repo, 'archive_list')).entries).toMatchObject([{ bytes: expect.any(Number) }]);
  await check();
  const file = entryFolder(results[0].archive_id, 'size.json');
  await fuzz(file, damagedLines(...recordsIn(file)), check);
});
