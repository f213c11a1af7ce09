import fc from 'fast-check';
import type { StatusDocument } from '../../../shared/status';
import type { Edits } from './edits';

const DRAWS = { conflicting: 300, sharingAFile: 600, any: 100 };

const keyOf = (pair: string[]) => [...pair].sort().join('\0');

/**
 * A seeded sample of pairs, each in both orders: reported conflicts, which catch false ones; pairs that share a
 * file, where a missed one would be; and some of any kind, which may meet through a rename.
 */
export function samplePairs({ rows, train }: StatusDocument, changers: Edits['changers']) {
  const rowsOfTrain = train!.steps.map(({ row }) => row);
  const draw = (groups: string[][], numRuns: number) =>
    fc
      .sample(fc.tuple(fc.nat(), fc.nat(), fc.nat()), { seed: 1, numRuns: groups.length && numRuns, unbiased: true })
      .map(([which, first, offset]) => {
        const group = groups[which % groups.length];
        return [first, first + 1 + (offset % Math.max(1, group.length - 1))].map((at) => group[at % group.length]);
      });
  const conflicting = rows.flatMap(({ id, order }) => order?.conflicts_with.map(({ row }) => [id, row]) ?? []);
  // A file is drawn as often as rows change it.
  const sharing = [...changers.values()].flatMap((ids) => (ids.length > 1 ? ids.map(() => ids) : []));
  const pairs = [
    ...draw(conflicting, DRAWS.conflicting),
    ...draw(sharing, DRAWS.sharingAFile),
    ...draw([rowsOfTrain], DRAWS.any),
  ];
  const chosen = new Set(pairs.map(keyOf));
  return (first: string, second: string) => chosen.has(keyOf([first, second]));
}
