import type { PlanSection } from '../../shared/operations';
import { count, shortOid } from '../../shared/text';
import type { AuthoredCommit } from '../git/ancestry';
import { displayPath } from '../git/paths';
import { ABSENT, type PathChange } from '../git/tree-diffs';
import { listSection } from '../operations/plan-section';
import type { Forecast } from './forecast';
import type { Work } from './recipe';

const MOST_LINES = 200;

export function section(title: string, lines: string[], atStake = false): PlanSection[] {
  return listSection(title, lines, atStake, MOST_LINES);
}

export function commitSection(commits: AuthoredCommit[], title = count(commits.length, 'commit')): PlanSection[] {
  return section(
    title,
    commits.map(({ oid, subject }) => `${shortOid(oid)} ${subject}`),
  );
}

export function fileSections(changes: PathChange[]): PlanSection[] {
  const written = changes.filter(({ to }) => to !== ABSENT);
  const deleted = changes.filter(({ to }) => to === ABSENT).map(({ path }) => displayPath(path));
  // A branch that untracks and ignores a file means to keep it, yet landing deletes it from the disk.
  const mayBeUnwanted = written.some(({ path }) => /(^|\/)\.gitignore$/.test(path));
  return [
    ...section(
      `${count(written.length, 'file')} changed`,
      written.map(({ path, from }) => displayPath(path) + (from === ABSENT ? ' (new)' : '')),
    ),
    ...section(`${count(deleted.length, 'file')} deleted`, deleted, mayBeUnwanted),
  ];
}

export function workSections({ commits }: Work, { result, changes, outline, doubt }: Forecast): PlanSection[] {
  const dropped = result?.dropped ?? [];
  return [
    ...commitSection(commits.filter((commit) => !dropped.includes(commit))),
    ...commitSection(dropped, 'Left out, as they change nothing any more'),
    ...fileSections(outline ?? changes),
    ...section('Cannot be predicted', doubt ? [doubt, 'If it conflicts, nothing changes.'] : [], true),
  ];
}

export function summarize({ method, commits }: Work, { result }: Forecast, branch: string): string {
  const load = count(commits.length - (result?.dropped.length ?? 0), 'commit');
  if (method === 'pick') return `Copies ${load} onto ${branch}, all or none, with their authors.`;
  if (method === 'squash') return `Squashes ${load} into one on ${branch}.`;
  return result && !result.made ? `Fast-forwards ${branch} by ${load}.` : `Merges ${load} into ${branch}.`;
}
