import type { Row } from '../../shared/status';
import { type Repository, whyNotFresh } from '../frame/repository';
import { runOperation } from '../operations/run';
import { aftermathOf } from './aftermath';
import { Journey } from './Journey';

/** The primary checkout's branch, or the trunk where there is none. */
function destinationOf({ document }: Repository): string | undefined {
  return document.checkout?.branch ?? document.trunk.branch ?? undefined;
}

export function hasCommitsToLand({ verdicts }: Row): boolean {
  return verdicts?.state === 'pending' || verdicts?.state === 'partial';
}

export function whyNotLandable(row: Row, repo: Repository): string | undefined {
  if (row.branch && row.branch === destinationOf(repo)) return 'Work lands on this branch.';
  if (row.dirty?.in_progress) return `A ${row.dirty.in_progress} is in progress in it.`;
  return row.verdicts?.unpicked.length === 0 ? 'It has no commits that have not landed.' : undefined;
}

export function whyNoTrain(repo: Repository): string | undefined {
  const waiting = repo.document.rows.some(hasCommitsToLand);
  return whyNotFresh(repo) ?? (waiting ? undefined : 'No commits are waiting to land.');
}

export function merge(repo: Repository, row: Row): void {
  const { id, label } = row;
  const into = destinationOf(repo);
  const inputs = [{ repo: repo.path, target: id, into }];
  void runOperation({
    name: 'merge',
    inputs,
    title: `Merge ${label} into ${into}`,
    verb: 'Merge',
    Aside: aftermathOf(repo, row, into),
  });
}

/** No `commits` means all that have not landed. */
export function cherryPick(repo: Repository, { id, label }: Row, commits: string[]): void {
  const into = destinationOf(repo);
  const inputs = [{ repo: repo.path, target: id, commits, into }];
  void runOperation({
    name: 'cherry_pick',
    inputs,
    title: `Cherry-pick from ${label} onto ${into}`,
    verb: 'Cherry-pick',
  });
}

export function sync(repo: Repository, { id, label }: Row): void {
  void runOperation({ name: 'sync', inputs: [{ repo: repo.path, target: id }], title: `Sync ${label}`, verb: 'Sync' });
}

export function land(repo: Repository, choice: { targets?: string[]; branches?: boolean } = {}): void {
  const title = `Land the train on ${repo.document.trunk.branch ?? 'the trunk'}`;
  void runOperation({ name: 'land', inputs: [{ repo: repo.path, ...choice }], title, verb: 'Land', Aside: Journey });
}
