import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEnvrcTrust } from '../../main/migration/envrc';
import { nextConvoy } from '../../main/migration/routes';
import { enterSandbox } from '../support/isolate';
import { succeed } from '../support/operate';
import { Checkout } from '../support/repo';
import { expectTidy, homeOf, migrate, otherDevice, shop, stateOf, stray } from './scene';

const at = (tree: Checkout, name: string) => join(tree.path, name);

const MESSES: Record<string, (tree: Checkout) => unknown> = {
  stagedOnly: (tree) => (tree.write({ only: 'in the index' }).git('add', 'only'), tree.write({ only: null })),
  hiddenEdit: (tree) => tree.write({ 'src/cart.ts': 'hidden' }).git('update-index', '--skip-worktree', 'src/cart.ts'),
  intentToAdd: (tree) => tree.write({ soon: 'added' }).git('add', '-N', 'soon'),
  modes: (tree) => (chmodSync(at(tree, '.env'), 0o600), chmodSync(at(tree, 'README.md'), 0o755)),
  emptyFolder: (tree) => mkdirSync(at(tree, 'empty/deeper'), { recursive: true, mode: 0o750 }),
  links: (tree) =>
    ['../..', 'nowhere', '/etc', 'src'].forEach((target, i) => symlinkSync(target, at(tree, `link${i}`))),
  oddNames: (tree) => tree.write({ 'a\nb': '', '-rf': '', 'ü ñ/*': 'x\r\n' }),
  notUtf8: (tree) => process.platform === 'linux' && writeFileSync(Buffer.from(at(tree, '\xff'), 'latin1'), 'bytes'),
  large: (tree) => tree.write({ 'large.bin': Buffer.alloc(1_500_000, 7), 'build/app.asar': Buffer.alloc(9) }),
  nestedRepository: (tree) => (
    tree.git('init', '-q', '--template=', 'build/own'),
    new Checkout(at(tree, 'build/own')).commit({ a: '' })
  ),
  commit: (tree) => tree.git('commit', '-q', '--allow-empty', '-m', 'Unpushed'),
};
const BRANCHES = ['a', 'b/c', 'd'];

test.for(['one device', 'two devices'])(
  'messy worktrees come home unchanged, on %s',
  { timeout: 120_000 },
  async (span, context) => {
    const places = ['away', 'shop/build/inner', 'shop-wt/a', 'shop-wt/b', 'shop-wt/d/deep'];
    const scenes = fc.record({
      places: fc.shuffledSubarray(places, { minLength: 3, maxLength: 3 }),
      messes: fc.array(fc.subarray(Object.keys(MESSES), { minLength: 3 }), { minLength: 3, maxLength: 3 }),
    });
    const property = fc.asyncProperty(scenes, async ({ places: chosen, messes }) => {
      const leave = enterSandbox();
      try {
        const repo = shop();
        repo.commit({ '.envrc': 'export SHOP=1\n' });
        execFileSync('direnv', ['allow', at(repo, '.envrc')]);
        const far = span === 'two devices' ? join(otherDevice(context), 'far') : 'far';
        const trees = BRANCHES.map((branch, i) => stray(repo, branch, i === 0 ? far : chosen[i]));
        trees.forEach((tree, i) => messes[i].forEach((name) => MESSES[name](tree)));
        const before = trees.map(stateOf);

        const report = await migrate(repo);
        expect(report, JSON.stringify(report.results)).toMatchObject({ ok: true, moved: 3 });
        repo.git('reflog', 'expire', '--expire=now', '--all');
        repo.git('gc', '-q', '--prune=now');
        const homes = BRANCHES.map((branch) => homeOf(repo, branch));
        expect(homes.map(stateOf)).toEqual(before);
        for (const { path } of homes) expect(await readEnvrcTrust(path)).toBe('allowed');
        await succeed(repo, 'undo');
        expect(trees.map(stateOf)).toEqual(before);
        expect(repo.git('fsck', '--full', '--no-dangling', '--no-progress')).toBe('');
        await expectTidy(repo);
      } finally {
        leave();
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 4, endOnFailure: true });
  },
);

test('any tangle of places has an order in which no move lands on, in or around another, or takes one along', () => {
  const path = fc
    .array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 3 })
    .map((parts) => `/${parts.join('/')}`);
  const places = fc.uniqueArray(path, { minLength: 5, maxLength: 5 });
  const within = (inner: string, outer: string) => `${inner}/`.startsWith(`${outer}/`);
  const property = fc.property(places, places, (from, to) => {
    const routes = from.map((start, i) => ({ from: start, to: to[i] }));
    const now = new Map(routes.map((route) => [route, route.from]));
    for (let waiting = routes; waiting.length > 0;) {
      for (const leg of nextConvoy(waiting)) {
        const others = routes.filter((route) => route !== leg.route);
        expect(leg.from).toBe(now.get(leg.route));
        expect(within(leg.to, leg.from)).toBe(false);
        expect(others.filter((one) => within(now.get(one), leg.from) || within(now.get(one), leg.to))).toEqual([]);
        now.set(leg.route, leg.to);
        if (leg.to === leg.route.to) waiting = waiting.filter((route) => route !== leg.route);
      }
    }
    expect([...now.values()]).toEqual(to);
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});
