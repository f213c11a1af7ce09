import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseMerges } from '../../main/git/merge-tree';
import { Workbench } from '../../main/history/workbench';
import { readInventory } from '../../main/inventory/inventory';
import { Simulator } from '../../main/order/simulator';
import { runs } from '../faults/fuzz';
import { makeRepo } from '../support/repo';

type Files = Record<string, { mode: string; text: string }>;

/** Commits each base and its two sides, and lets git merge them. */
async function mergeWithGit(cases: Files[][], init: string[] = []) {
  const repo = makeRepo(undefined, { init });
  const git = (args: string[], input = '') =>
    execFileSync('git', args, { cwd: repo.path, input, encoding: 'latin1', maxBuffer: Infinity });
  const commit = (files: Files, i: number, side: number) =>
    `commit refs/cases/${i}/${side}\ncommitter T <t@example.invalid> ${i * 3 + side + 1} +0000\ndata 0\n` +
    (side > 0 ? `from refs/cases/${i}/0\ndeleteall\n` : '') +
    Object.entries(files)
      .map(([path, { mode, text }]) => `M ${mode} inline ${path}\ndata ${text.length}\n${text}\n`)
      .join('');
  git(
    ['fast-import', '--quiet'],
    cases.flatMap((sides, i) => sides.map((files, side) => commit(files, i, side))).join(''),
  );
  const listed = git(['for-each-ref', '--format=%(refname) %(objectname) %(tree)', 'refs/cases']).split('\n');
  const tips = new Map(
    listed
      .map((line) => line.split(' '))
      .map(([ref, oid, tree]) => [ref, { oid, tree, time: 1e6, write: async () => {} }]),
  );
  const sides = cases.map((_, i) => [0, 1, 2].map((side) => tips.get(`refs/cases/${i}/${side}`)!));
  const pairs = sides.map(([, ours, theirs]) => `${ours.oid} ${theirs.oid}\n`).join('');
  const merges = parseMerges(
    git(['merge-tree', '--write-tree', '--stdin', '--name-only', '--messages'], pairs).split('\0'),
  );

  const bench = new Workbench((await readInventory(repo.path)).repo, false);
  onTestFinished(() => bench.close());
  return { simulator: new Simulator(bench, 'merge', { cwd: repo.path }), sides, merges };
}

// Few different lines, so that a diff has many ways to go.
const line = fc.constantFrom(
  'a\n',
  'b\n',
  'c\n',
  '}\n',
  '\n',
  '  x\n',
  'a\r\n',
  '-- y\n',
  '++ z\n',
  '#\n',
  '@@ -1 +1 @@\n',
);
const splices = fc.array(fc.tuple(fc.nat(30), fc.nat(2), fc.array(line, { maxLength: 3 })), {
  minLength: 1,
  maxLength: 3,
});
const ending = fc.constantFrom(...Array(12).fill(''), 'no newline', 'a', '\0');
const mode = fc.constantFrom(...Array(15).fill('100644'), '100755');

const fileOnThreeSides = fc
  .record({
    base: fc.option(fc.array(line, { maxLength: 40, size: 'max' }), { freq: 12 }),
    shared: fc.option(splices, { freq: 2 }),
    own: fc.tuple(splices, splices),
    endings: fc.tuple(ending, ending, ending),
    modes: fc.tuple(mode, mode, mode),
  })
  .map(({ base, shared, own, endings, modes }) =>
    [[], ...own.map((edits) => [...(shared ?? []), ...edits])].map((edits, side) => {
      const lines = [...(base ?? [])];
      for (const [at, gone, added] of edits) lines.splice(at, gone, ...added);
      return base || side > 0 ? { mode: modes[side], text: lines.join('') + endings[side] } : undefined;
    }),
  );

test('a file that is judged by its hunks conflicts exactly when git says so', async () => {
  const files = fc.sample(fileOnThreeSides, runs(1500));
  const sideOf = (side: number) =>
    Object.fromEntries(files.flatMap((file, i) => (file[side] ? [[i, file[side]]] : [])));
  const { simulator, sides, merges } = await mergeWithGit([[0, 1, 2].map(sideOf)]);
  const [[base, ours, theirs], [{ conflicts, contentMerged }]] = [sides[0], merges];
  const ourChanges = new Map((await simulator.changesBetween(base, ours)).map(({ path, to }) => [path, to]));
  const kindsOf = new Map<string, string[]>();
  for (const { kind, paths } of conflicts) kindsOf.set(paths[0], [...(kindsOf.get(paths[0]) ?? []), kind]);
  const merged = new Set(contentMerged);
  const realMerges = vi.spyOn(simulator.files, 'merge');

  const judged = await Promise.all(
    (await simulator.changesBetween(base, theirs)).map(async ({ path, from, to }) => {
      const three = { base: from, ours: { version: ourChanges.get(path) ?? from }, theirs: { version: to } };
      const { kinds, contentMerged: isMerged } = await simulator.files.judge(three);
      expect([kinds, isMerged], JSON.stringify(files[path])).toEqual([kindsOf.get(path) ?? [], merged.has(path)]);
      return { three, conflicts: kinds.length > 0 };
    }),
  );

  const byGit = new Set(realMerges.mock.calls.map(([three]) => three));
  const byHunks = judged.filter(({ three }) => !byGit.has(three));
  expect(byHunks.filter((file) => file.conflicts).length).toBeGreaterThan(files.length / 10);
  expect(byHunks.filter((file) => !file.conflicts).length).toBeGreaterThan(files.length / 20);
}, 600_000);

// Git sorts a folder after some longer names and before others.
const name = fc.constantFrom('a', 'a.b', 'a0', 'a b', 'd');
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const step = fc.record({
  kind: fc.constantFrom(
    'edit',
    'edit',
    'edit',
    'edit',
    'add',
    'add',
    'delete',
    'rename',
    'move folder',
    'chmod',
    'link',
  ),
  pick: fc.nat(7),
  at: fc.nat(7),
  to: path,
});

function changed(start: Files, steps): Files {
  const files = { ...start };
  const put = (to: string, file) => {
    for (const other of Object.keys(files))
      if (`${to}/`.startsWith(`${other}/`) || other.startsWith(`${to}/`)) delete files[other];
    files[to] = file;
  };
  for (const { kind, pick, at, to } of steps) {
    const from = Object.keys(files)[pick % Object.keys(files).length];
    const file = files[from];
    if (kind === 'add' || !file)
      put(to, { mode: '100644', text: [...'01234567'].map((i) => `${i} of ${to} ${at % 2}\n`).join('') });
    else if (kind === 'edit') files[from] = { ...file, text: file.text.replace(`${at} of`, `${at} edited in ${pick}`) };
    else if (kind === 'chmod' || kind === 'link')
      files[from] = { ...file, mode: kind === 'link' ? '120000' : '100755' };
    else {
      const moved = kind === 'move folder' ? from.replace(/\/[^/]*$/, '') : from;
      for (const [old, content] of Object.entries(files).filter(([other]) => `${other}/`.startsWith(`${moved}/`))) {
        delete files[old];
        if (kind !== 'delete') put(to + old.slice(moved.length), content);
      }
    }
  }
  return files;
}

const treeOnThreeSides = fc
  .tuple(
    fc.array(step, { minLength: 8, maxLength: 8 }),
    fc.array(step, { maxLength: 3 }),
    fc.array(step, { maxLength: 3 }),
  )
  // Git 2.39 itself dies where a link meets some renames.
  .filter(
    ([, ...sides]) =>
      !['link', 'rename|move|delete'].every((kinds) => sides.flat().some(({ kind }) => kind.match(kinds))),
  )
  .map(([first, ours, theirs]) => {
    const base = changed(
      {},
      first.map((one) => ({ ...one, kind: 'add' })),
    );
    return [base, changed(base, ours), changed(base, theirs)];
  });

test.for(['sha1', 'sha256'])(
  'a merge made file by file has the conflicts or the very tree of git, with %s',
  { timeout: 600_000 },
  async (format) => {
    const cases = fc.sample(treeOnThreeSides, runs(format === 'sha1' ? 600 : 60));
    const { simulator, sides, merges } = await mergeWithGit(cases, [`--object-format=${format}`]);
    const wholeMerges = vi.spyOn(simulator, 'run');

    const landed = await Promise.all(
      sides.map(async ([base, ours, theirs], i) => {
        const outcome = await simulator.merge(ours, theirs, base);
        const { clean, tree, paths } = merges[i];
        const tip = clean ? await outcome.landed() : undefined;
        expect([outcome.conflict?.paths, tip?.tree], JSON.stringify(cases[i])).toEqual(
          clean ? [undefined, tree] : [paths, undefined],
        );
        await tip?.write();
        return tip?.oid ?? [];
      }),
    );

    expect(wholeMerges.mock.calls.length).toBeLessThan(cases.length / 2);
    const { cwd } = simulator.bench.store.place;
    const input = `${landed.flat().join('\n')}\n`;
    expect(() => execFileSync('git', ['rev-list', '--objects', '--quiet', '--stdin'], { cwd, input })).not.toThrow();
  },
);
