import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planTrain } from '../../main/order/plan';

const constraints = (size: number) =>
  fc
    .record({
      edges: fc.array(fc.tuple(fc.nat(size - 1), fc.nat(size - 1), fc.boolean()), { maxLength: size * 2, size: 'max' }),
      bases: fc.array(fc.nat(size * 3), { minLength: size, maxLength: size }),
    })
    .map(({ edges, bases }) => {
      const hinders = Array.from({ length: size }, () => new Set<number>());
      for (const [a, b, both] of edges.filter(([from, to]) => from !== to)) {
        hinders[a]!.add(b);
        if (both) hinders[b]!.add(a);
      }
      return { hinders, baseOf: bases.map((base, row) => (base > row && base < size ? base : undefined)) };
    });

const canFollow = ({ hinders, baseOf }, landed: number[], row: number) =>
  !landed.includes(row) &&
  !landed.some((other) => hinders[other].has(row)) &&
  (baseOf[row] === undefined || landed.includes(baseOf[row]));

function longestByTrial(rules, landed: number[] = []): number {
  const next = [...rules.hinders.keys()].filter((row) => canFollow(rules, landed, row));
  return Math.max(landed.length, ...next.map((row) => longestByTrial(rules, [...landed, row])));
}

function expectValid(rules, { landing, leftOver }) {
  expect(landing.every((row, i) => canFollow(rules, landing.slice(0, i), row))).toBe(true);
  expect([...landing, ...leftOver].sort((a, b) => a - b)).toEqual([...rules.hinders.keys()]);
}

test('a small component lands as many rows as any order can', () => {
  fc.assert(
    fc.property(constraints(7), (rules) => {
      const plan = planTrain(rules);
      expectValid(rules, plan);
      expect(plan.landing).toHaveLength(longestByTrial(rules));
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('a large component gets a valid order that no further row could join', () => {
  fc.assert(
    fc.property(constraints(60), (rules) => {
      const plan = planTrain(rules);
      expectValid(rules, plan);
      expect(plan.leftOver.filter((row) => canFollow(rules, plan.landing, row))).toEqual([]);
    }),
    { seed: 7, numRuns: 50 },
  );
});

test('of two equal choices the earlier row lands', () => {
  expect(planTrain({ hinders: [new Set([1]), new Set([0])], baseOf: [] })).toEqual({ landing: [0], leftOver: [1] });
});
