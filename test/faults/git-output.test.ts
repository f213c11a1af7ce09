import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blobReader } from '../../main/git/blobs';
import { readHistory } from '../../main/git/commits';
import { hunkReader } from '../../main/git/hunks';
import { parseMerges } from '../../main/git/merge-tree';
import { readDiff } from '../../main/git/patches';
import { displayPath } from '../../main/git/paths';
import { readReflogs } from '../../main/git/reflogs';
import { readRefs } from '../../main/git/refs';
import { fieldReader } from '../../main/git/session';
import { parseStatuses, readStatuses } from '../../main/git/status';
import { treeDiffReader } from '../../main/git/tree-diffs';
import { readRegistrations } from '../../main/git/worktree-list';
import { shellCommand } from '../../shared/text';
import { installProgram } from '../support/programs';
import { makeRepo } from '../support/repo';
import { oddText, runs } from './fuzz';

const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
const ODD_NAMES = [
  '0',
  '1',
  '\n',
  '5\n',
  ':100644 x',
  '# branch.oid 1',
  'a\tb "€"',
  'x\ndiff --git a',
  '-',
  'y missing\n',
];

const bytesOf = (repo, args: string[], input: string) => execFileSync('git', args, { cwd: repo.path, input });
const filesOf = (content: string) => Object.fromEntries(ODD_NAMES.map((name) => [name, `${content}\n${name}`]));

function mergeReader() {
  const [read, fields] = [fieldReader(), [] as string[]];
  return (chunk) => (fields.push(...read(chunk)), parseMerges(fields));
}

/** However `output` is cut up the answers are the same, and a part of it gives only whole ones. */
function answersInAnyChunks(reader, output: Buffer) {
  const whole = reader()(output);
  const inPieces = (cuts: number[]) => {
    const read = reader();
    return cuts.flatMap((end, i) => (end > (cuts[i - 1] ?? 0) ? read(output.subarray(cuts[i - 1] ?? 0, end)) : []));
  };
  expect(inPieces([...output.keys(), output.length])).toEqual(whole);
  fc.assert(
    fc.property(fc.array(fc.nat(output.length), { maxLength: 8 }), (cuts) => {
      cuts.sort((a, b) => a - b);
      const early = inPieces(cuts);
      expect(early).toEqual(whole.slice(0, early.length));
      expect(inPieces([...cuts, output.length])).toEqual(whole);
    }),
    runs(100),
  );
  return whole;
}

test.for(['sha1', 'sha256'])('the streaming readers do not care where a chunk ends, with %s', (format) => {
  const repo = makeRepo({ ...filesOf('base'), empty: '' }, { init: [`--object-format=${format}`] });
  const base = repo.head();
  const theirs = repo.worktree('theirs').commit(filesOf('theirs'), 'Theirs');
  const ours = repo.commit({ ...filesOf('ours'), '0': null }, 'Ours');
  const sorted = (paths) => paths.map(displayPath).sort();

  const asked = ['empty', 'gone\n5', ...ODD_NAMES].map((name) => `${base}:${name}\0`).join('');
  const blobs = answersInAnyChunks(blobReader, bytesOf(repo, ['cat-file', '--batch=%(objectsize)', '-z'], asked));
  expect(blobs.map((blob) => blob?.toString())).toEqual([
    '',
    undefined,
    ...Object.values(ODD_NAMES).map((name) => `base\n${name}`),
  ]);

  const diffTree = ['diff-tree', '--stdin', '--no-commit-id', '-r', '-z', '--raw', '--no-abbrev'];
  const diffs = answersInAnyChunks(treeDiffReader, bytesOf(repo, diffTree, `${base} ${base}\n\n${ours} ${base}\n\n`));
  expect(diffs.map((diff) => sorted(diff.map(({ path }) => path)))).toEqual([[], [...ODD_NAMES].sort()]);
  expect(diffs[1].find(({ path }) => path === '0')).toMatchObject({ from: `100644 ${repo.head(`${base}:0`)}`, to: '' });

  const patches = ['diff-tree', '--stdin', '--patch', '--unified=1'];
  const trees = [base, ours].map((commit) => repo.head(`${commit}^{tree}`)).join(' ');
  const hunks = answersInAnyChunks(hunkReader, bytesOf(repo, patches, `${trees}\n#\n#\n`));
  expect(hunks.map((files) => files.get('1'))).toMatchObject([[{ start: 0, end: 1 }], undefined]);

  const mergeTree = ['merge-tree', '--write-tree', '--stdin', '--name-only', '--messages'];
  const merges = answersInAnyChunks(mergeReader, bytesOf(repo, mergeTree, `${ours} ${theirs}\n${base} ${ours}\n`));
  expect(merges.map(({ clean, paths }) => [clean, sorted(paths)])).toEqual([
    [false, [...ODD_NAMES].sort()],
    [true, []],
  ]);
});

test.for([1, 7, 13])('patches and history are the same from a git that writes %i bytes at a time', async (size) => {
  const repo = makeRepo({ a: 'one\n', 'b\n€': 'two\n' });
  repo.commit({ a: '€\ndiff --git a/b b/b\n', 'b\n€': '𝄞' }, 'Costs 5 € 𝄞');
  const place = { cwd: repo.path };
  const read = () => Promise.all([readDiff(place, 'HEAD^', 'HEAD'), readHistory(place, ['HEAD'], () => false)]);
  const whole = await read();
  expect([whole[0].files[1].patch, whole[1][0].subject]).toEqual([expect.stringContaining('+𝄞'), 'Costs 5 € 𝄞']);
  const trickle = `$| = 1; while (read STDIN, $_, ${size}) { print; select undef, undef, undef, 0.0005 }`;
  installProgram('git', `${shellCommand(GIT)} "$@" | ${shellCommand('perl', '-e', trickle)}`);
  expect(await read()).toEqual(whole);
});

test('any file name, lock reason and reflog message comes back as it was written', async () => {
  const repo = makeRepo();
  const cart = repo.worktree('cart');
  const [place, start] = [{ cwd: cart.path }, cart.head()];
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(oddText, { minLength: 1, maxLength: 12 }), oddText, async (names, reason) => {
      cart.git('reset', '-q', '--hard', start);
      cart.write(Object.fromEntries(names.map((name) => [name, `${name}\n`])));
      const [status] = await readStatuses(place, [cart.path]);
      expect(status.map(({ path }) => displayPath(path)).sort()).toEqual([...names].sort());

      const { files } = await readDiff(place, start, cart.commit({}, `x${reason}x`));
      expect(files.map(({ path, additions }) => [path, additions]).sort()).toEqual(
        names.map((name) => [name, name.split('\n').length]).sort(),
      );
      for (const { path, patch } of files) expect(patch).toContain(`@@\n+${path.replaceAll('\n', '\n+')}\n`);

      const [newest] = (await readReflogs(place, ['refs/heads/cart'])).get('refs/heads/cart').reverse();
      expect(`${newest.message} ${newest.oid}`).toBe(cart.git('log', '-g', '-1', '--format=%gs %H', 'cart'));
      expect((await readRefs(place)).refs[0]).toMatchObject({ name: 'cart', head: newest.oid });

      repo.write({ '.git/worktrees/cart/locked': `x${reason}x` });
      expect((await readRegistrations(place)).slice(1)).toMatchObject([{ branch: 'cart', locked: `x${reason}x` }]);
    }),
    runs(8),
  );
});

test('no parser throws or spins on output that is not what it expects', () => {
  const known = [
    '',
    '0',
    '1',
    '2',
    '9999999999',
    '# branch.oid x',
    '1 .M',
    'u',
    ':1 2 3 4 R',
    'worktree',
    'CONFLICT (x)',
  ];
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.constantFrom(...known), oddText), { maxLength: 30, size: 'max' }), (fields) => {
      for (const parse of [parseStatuses, parseMerges])
        expect(parse([...fields]).length).toBeLessThanOrEqual(fields.length);
      const output = Buffer.from(fields.join('\0'));
      for (const reader of [blobReader, treeDiffReader])
        expect(reader()(output).length).toBeLessThanOrEqual(output.length);
    }),
    runs(500),
  );
});
