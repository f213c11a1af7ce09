import { basename } from 'node:path';
import type { Refusal } from '../../shared/operations';
import { count } from '../../shared/text';
import { branchAt, lockOf } from '../git/git-dirs';
import { duenessJudge, surveyForPrune } from '../sets/due';
import type { FoundSet } from '../sets/find-sets';
import { isLive, type Link } from '../sets/links';
import { identityOf, storedPart, usable } from '../sets/record';
import { surveyScope } from '../sets/scope';
import { someOf } from '../system/failures';
import { remembered } from '../system/remembered';
import { lstatIfPresent } from '../system/files';
import { type ArchiveItem, archiveItems } from './archive-step';
import { type ForgetItem, forgetItems } from './forget-step';
import { type Group, memberJudge, planGroupRemoval } from './group-removal';
import type { DraftItem, Operation } from './operation';
import { withoutFlags } from './removal-guard';
import { ARCHIVE_NOTE } from './remove';
import { groupOf, locksOf } from './set-remove';

const MOST_NAMED = 12;

interface PruneWish {
  strict: boolean;
  deleteBranches: boolean;
}

type Subject = Pick<DraftItem, 'id' | 'label'>;
type Kept = Subject & { why?: string; refusals: Refusal[] };
type Due = { group: Group; why: string; identity: string };
type Judge = ReturnType<typeof duenessJudge>;

/** The codes that mean "could not read or judge", as against "judged, and it stays". */
const UNJUDGED = /unknown$|unreadable$|^(record_outside_git|records_differ|other_set|path_is_link)$/;

/** Without a remedy, nothing is wrong with it. */
function kept({ id, label }: Subject, code: string, message: string, remedy = ''): Kept {
  return { id, label, refusals: [{ code, message, remedy }] };
}

async function ifDue(subject: Subject, group: Group, links: Link[], judge: Judge): Promise<Kept | Due> {
  const record = links.map((link) => usable(link.record)).find(Boolean)!;
  const { due, reason } = await judge(record, group.members);
  if (due === true) return { group, why: reason, identity: identityOf(record) };
  return due ? kept(subject, 'project_unknown', reason, 'Correct that first.') : kept(subject, 'not_due', reason);
}

function sortGoneSet({ name: label, path: id, stale }: FoundSet): Kept | ForgetItem {
  const subject = { id, label };
  if (lstatIfPresent(id)) return kept(subject, 'path_reused', 'Something else is at its path now.');
  if (stale.some(({ adminDir }) => lockOf(adminDir) !== undefined)) {
    return kept(subject, 'locked', 'Its folder is away, but it is locked, as on a drive that is not mounted.');
  }
  const records = stale.flatMap(({ adminDir, record }) =>
    usable(record)?.made_by === 'agentwt' ? [{ adminDir, record: storedPart(usable(record)!) }] : [],
  );
  if (records.length === 0) return kept(subject, 'set_gone', "Its folder is gone, and its records are meta's to drop.");
  const summary = `Its folder is gone. Drops its ${count(records.length, 'record')}, and leaves git's registrations.`;
  return { ...subject, summary, group: 'Records of sets that are gone', facts: records, change: { records } };
}

async function sortSet(set: FoundSet, { deleteBranches }: PruneWish, judge: Judge): Promise<Kept | Due | ForgetItem> {
  const subject = { id: set.path, label: set.name };
  if (set.state === 'gone') return sortGoneSet(set);
  if (set.blockers.length > 0) return { ...subject, refusals: set.blockers };
  return ifDue(subject, groupOf(set, { operation: 'prune', onlyFinished: true, deleteBranches }), set.members, judge);
}

async function sortSingle(link: Link, { deleteBranches }: PruneWish, judge: Judge): Promise<Kept | Due> {
  const { path, adminDir, record } = link;
  const subject = { id: path, label: (await branchAt(adminDir)) ?? basename(path) };
  if (record instanceof Error) return kept(subject, 'record_unreadable', `${record.message}.`, 'Correct that file.');
  if (!record) return kept(subject, 'no_record', 'There is no record to go by.');
  if (!isLive(link)) {
    return kept(subject, 'missing', `${path} is gone, or no longer this worktree.`, 'See `agentwt repair`.');
  }
  const members = [{ ...link, alias: subject.label, deletesBranch: () => deleteBranches }];
  return ifDue(subject, { operation: 'prune', label: subject.label, members, onlyFinished: true }, [link], judge);
}

/** Only what is due is read with git. */
async function guard(due: Due[], signal?: AbortSignal): Promise<(Kept | ArchiveItem)[]> {
  const judge = memberJudge(
    due.flatMap(({ group }) => group.members.map(({ path }) => path)),
    signal,
  );
  return Promise.all(
    due.map(async ({ group, why, identity }) => {
      const members = await Promise.all(group.members.map(judge));
      const item = await planGroupRemoval(group, signal, members);
      const seen = members.flatMap(({ row }) =>
        row?.record === undefined ? [] : [row.record && identityOf(row.record)],
      );
      const refusals = withoutFlags(item.refusals);
      if (refusals.length > 0) return { id: item.id, label: item.label, why, refusals };
      if (seen.length === 0 || seen.some((other) => other !== identity)) {
        return kept(item, 'record_unknown', 'Its record changed while it was being checked.', 'Try again.');
      }
      return { ...item, summary: `${why} ${item.summary}`, group: 'To the archive', facts: [identity, item.facts] };
    }),
  );
}

function presentKept({ id, label, why, refusals }: Kept, strict: boolean): DraftItem {
  // What is selected and refused makes the whole call fail.
  const selected = strict && refusals.some(({ code }) => UNJUDGED.test(code));
  return {
    id,
    label,
    summary: why ? `${why} It is kept.` : 'It is kept.',
    group: 'Kept',
    selected,
    refusals,
    facts: null,
  };
}

function needsNothing({ refusals }: Kept): boolean {
  return refusals.every(({ remedy }) => !remedy);
}

/** One line for each reason, so that fifty worktrees without a record do not bury the rest. */
function listKept(all: Kept[]): string[] {
  const labels = new Map<string, string[]>();
  for (const { label, refusals } of all) remembered(labels, refusals[0]!.message, () => []).push(label);
  return [...labels].map(([reason, names]) => `Kept: ${someOf(names.sort(), MOST_NAMED)}. ${reason}`);
}

export function pruneOperation(folder: string, wish: PruneWish): Operation {
  return {
    name: 'prune',
    async locks() {
      const { sets, links } = surveyForPrune(await surveyScope(folder));
      return [...sets.flatMap(locksOf), ...links.flatMap(({ record, commonDir }) => (record ? commonDir : []))];
    },
    async plan({ signal }) {
      const scope = await surveyScope(folder);
      const { sets, links, faults } = surveyForPrune(scope);
      const judge = duenessJudge(scope);
      const sorted = await Promise.all([
        ...sets.map((set) => sortSet(set, wish, judge)),
        ...links.map((link) => sortSingle(link, wish, judge)),
      ]);
      const due = sorted.filter((one): one is Due => 'identity' in one);
      const all = [
        ...(await guard(due, signal)),
        ...sorted.filter((one): one is Kept | ForgetItem => 'id' in one),
        ...faults.map(({ path, message }) =>
          kept({ id: path, label: basename(path) }, 'unreadable', message, 'Correct that first.'),
        ),
      ];
      const archived = all.filter((one): one is ArchiveItem => 'request' in one);
      const forgotten = all.filter((one): one is ForgetItem => 'change' in one);
      const staying = all.filter((one): one is Kept => !('facts' in one));
      const blocked = staying.filter((one) => !needsNothing(one)).map((one) => presentKept(one, wish.strict));
      return {
        title: archived.length + forgotten.length > 0 ? 'Prune what has run its course' : 'Nothing to prune',
        items: [...archived, ...forgotten, ...blocked],
        notes: [...listKept(staying.filter(needsNothing)), ...(archived.length > 0 ? [ARCHIVE_NOTE] : [])],
        async apply(accepted, run) {
          await archiveItems(
            archived.filter((item) => accepted.includes(item)),
            run,
          );
          await forgetItems(
            forgotten.filter((item) => accepted.includes(item)),
            run,
          );
        },
      };
    },
  };
}
