import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readGraph } from '../../main/history/graph';
import { makeRepo } from '../support/repo';

/** Commit N is on the branch `cN`, and `parents[N]` lists earlier commits. */
function importHistory(parents: number[][], name = 'shop') {
  const repo = makeRepo(null, { name });
  const input = parents.map(([first, ...others], i) => {
    const links = [
      first === undefined ? '' : `from :${first + 1}\n`,
      ...others.map((other) => `merge :${other + 1}\n`),
    ];
    return `commit refs/heads/c${i}\nmark :${i + 1}\ncommitter T <t@example.invalid> ${1e9 + i} +0000\ndata 0\n${links.join('')}\n`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.path, input: input.join('') });
  return repo;
}

test('counts and merge bases equal those of git', async () => {
  let run = 0;
  const shapes = fc.array(fc.array(fc.nat(5), { minLength: 1, maxLength: 2 }), { minLength: 24, maxLength: 24 });
  await fc.assert(
    fc.asyncProperty(shapes, async (shape) => {
      const repo = importHistory(
        shape.map((steps, i) => [...new Set(steps.map((step) => i - 1 - step))].filter((at) => at >= 0)),
        `r${run++}`,
      );
      const [trunk, ...heads] = repo.git('rev-parse', 'c21', 'c23', 'c22', 'c20', 'c17', 'c12').split('\n');
      const graph = await readGraph({ cwd: repo.path }, trunk!, heads);
      for (const head of heads) {
        const { own, bases, behind } = graph.line(graph.get(trunk!)).relate(graph.get(head));
        expect(`${behind}\t${own.length}`).toBe(repo.git('rev-list', '--left-right', '--count', `${trunk}...${head}`));
        expect(bases.map(({ oid }) => oid).sort()).toEqual(
          repo.tryGit('merge-base', '--all', trunk!, head)?.split('\n').sort() ?? [],
        );
      }
    }),
    { seed: 3, numRuns: 20 },
  );
});

test('history is read only a little deeper than the oldest fork', async () => {
  const repo = importHistory([...Array.from({ length: 6000 }, (_, i) => (i ? [i - 1] : [])), [5900]]);
  const graph = await readGraph({ cwd: repo.path }, repo.head('c5999'), [repo.head('c6000')]);
  expect(graph.commits.length).toBeLessThan(3000);
  expect(graph.line(graph.get(repo.head('c5999'))).relate(graph.get(repo.head('c6000'))).behind).toBe(99);
});
