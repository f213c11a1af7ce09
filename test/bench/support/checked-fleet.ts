import { isDeepStrictEqual } from 'node:util';
import type { StatusDocument } from '../../../shared/status';
import { afresh, type Build } from './builds';
import { type Edits, readEdits } from './edits';
import { askCli } from './hosts';
import type { Via } from './trials';
import { timeless, verifyOrder, verifyVerdicts } from './verify';

/** Above this, merging every pair with plain git takes longer than all the rest. */
export const LARGEST_WHOLLY_CHECKED = 100;

/** What every part of the benchmark works on. */
export interface CheckedFleet {
  repo: string;
  large: boolean;
  edits: Edits;
  /** Each has a warm cache, and the status that plain git bore out. */
  builds: (Build & { document: StatusDocument })[];
  interfaces: Via[];
  runs: number;
}

/** Checks an order with plain git, unless an equal one has passed. */
export function orderChecker({ edits, large }: Pick<CheckedFleet, 'edits' | 'large'>) {
  const passed: unknown[] = [];
  return (document: StatusDocument) => {
    if (passed.some((other) => isDeepStrictEqual(other, timeless(document)))) return 'the same status';
    const account = verifyOrder(document, edits, large);
    passed.push(timeless(document));
    return account;
  };
}

export async function checkFleet(repo: string, size: number, toTime: Build[]) {
  const large = size > LARGEST_WHOLLY_CHECKED;
  const builds: CheckedFleet['builds'] = [];
  for (const build of toTime.map(afresh))
    builds.push({ ...build, document: (await askCli(build, repo, ['status'])).answer });
  const edits = readEdits(builds[0].document);
  const checkOrder = orderChecker({ edits, large });
  console.log(`\nFleet of ${size}, checked with plain git:`);
  for (const { side, document } of builds) {
    const accounts = [verifyVerdicts(repo, document, { withBaseline: !large }), checkOrder(document)];
    console.log(`  ${side ? `${side}: ` : ''}${accounts.join('; ')}`);
  }
  return { repo, large, edits, builds };
}
