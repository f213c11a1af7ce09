import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call } from '../support/call';
import { checkOrder } from '../support/order-oracle';
import { type Checkout, makeRepo } from '../support/repo';

const FILES = ['a', 'b', 'd/one', 'd/two', 'e/three', 'e/f/four'];
const textOf = (name: string) => Array.from({ length: 12 }, (_, i) => `line ${i} of ${name}\n`).join('');

const edit = fc.record({
  kind: fc.constantFrom(
    'edit',
    'edit',
    'edit',
    'add',
    'delete',
    'rename',
    'move folder',
    'file to folder',
    'folder to file',
  ),
  pick: fc.nat(50),
  line: fc.nat(11),
  variant: fc.nat(1),
});
const history = fc.record({
  trunk: fc.array(edit, { minLength: 3, maxLength: 3 }),
  squash: fc.boolean(),
  news: edit,
  branches: fc.array(
    fc.record({
      fork: fc.nat(3),
      shape: fc.constantFrom('plain', 'plain', 'plain', 'stacked', 'criss-cross'),
      commits: fc.array(edit, { maxLength: 2 }),
      dirty: fc.option(edit, { freq: 2 }),
    }),
    { minLength: 5, maxLength: 5 },
  ),
});

function apply(checkout: Checkout, { kind, pick, line, variant }) {
  const files = checkout.git('ls-files').split('\n').filter(Boolean);
  const file = files[pick % files.length];
  if (!file) return checkout;
  const folder = dirname(file);
  const move = (from, to) => {
    if (existsSync(join(checkout.path, to))) return;
    mkdirSync(dirname(join(checkout.path, to)), { recursive: true });
    renameSync(join(checkout.path, from), join(checkout.path, to));
  };
  if (kind === 'add') checkout.write({ [`${folder}/new-${pick % 3}-${files.length}`]: textOf(`new ${variant}`) });
  else if (kind === 'delete') checkout.write({ [file]: null });
  else if (kind === 'rename') move(file, `${file}-${variant}`);
  else if (kind === 'move folder' && folder !== '.') move(folder, `moved-${variant}`);
  else if (kind === 'file to folder') checkout.write({ [file]: null }).write({ [`${file}/inner`]: textOf('inner') });
  else if (kind === 'folder to file' && folder !== '.')
    checkout.write({ [folder]: null }).write({ [folder]: 'flat\n' });
  else
    checkout.write({
      [file]: checkout
        .read(file)
        .split('\n')
        .map((text, i) => (i === line ? `edit ${variant}` : text))
        .join('\n'),
    });
  return checkout;
}

function build({ trunk, branches }, name: string) {
  const repo = makeRepo(Object.fromEntries(FILES.map((file) => [file, textOf(file)])), { name });
  const forks = [repo.head(), ...trunk.map((change) => apply(repo, change).commit())];
  const works: Checkout[] = [];
  for (const [i, { fork, shape, commits }] of branches.entries()) {
    const previous = works.at(-1);
    const work = repo.worktree(`claude/b${i}`, {
      from: previous && shape === 'stacked' ? previous.head() : forks[fork],
    });
    for (const change of commits) apply(work, change).commit({}, `Work of b${i}`);
    if (previous && shape === 'criss-cross') {
      const [ours, theirs] = [work.head(), previous.head()];
      for (const [checkout, other] of [
        [work, theirs],
        [previous, ours],
      ] as const) {
        if (checkout.tryGit('merge', '--no-edit', other) === undefined) checkout.git('reset', '--hard');
      }
    }
    works.push(work);
  }
  for (const [i, { dirty }] of branches.entries()) if (dirty) apply(works[i]!, dirty);
  return repo;
}

const orderOf = ({ rows, train, findings }) => [rows.map(({ order }) => order), train, findings];

test('the matrix equals merging every pair with git, and the train equals real merges', async () => {
  const seen = { histories: 0, pairs: 0, conflicts: 0 };
  await fc.assert(
    fc.asyncProperty(history, async (shape) => {
      const repo = build(shape, `history-${seen.histories++}`);
      await call(repo, 'change_settings', { changes: { merge_method: shape.squash ? 'squash' : 'merge' } });
      // The edits of a row whose commits have landed are replayed, which a plain merge cannot check.
      for (const row of (await call(repo, 'status', { order: false })).rows) {
        const hasLanded = row.counts!.default!.ahead > 0 && !/^(pending|partial)$/.test(row.verdicts!.state);
        if (hasLanded) repo.git('worktree', 'remove', '--force', row.id);
      }
      const status = await call(repo, 'status');
      const { faults, pairs, conflicts } = checkOrder(status);
      expect(faults).toEqual([]);
      expect((await call(repo, 'status')).train).toEqual(status.train);
      apply(repo, shape.news).commit({ news: '' });
      expect(orderOf(await call(repo, 'status'))).toEqual(orderOf(await call(repo, 'status', { cache: false })));
      seen.pairs += pairs;
      seen.conflicts += conflicts;
    }),
    { seed: 20_270_102, numRuns: Number(process.env.AGENTWT_TEST_RUNS) || 15, endOnFailure: true },
  );
  expect(seen.conflicts).toBeGreaterThan(10);
  expect(seen.pairs).toBeGreaterThan(seen.conflicts * 2);
}, 3_600_000);
