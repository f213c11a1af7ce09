import { join } from 'node:path';
import pLimit from 'p-limit';
import { describeVerdict, verdictLabel } from '../../shared/describe';
import { messageOf } from '../../shared/errors';
import type { Refusal } from '../../shared/operations';
import type { Row } from '../../shared/status';
import { count } from '../../shared/text';
import { CORES } from '../git/run';
import { holderReasons, readHolders } from '../holders/read-holders';
import { listLoose } from '../sets/loose-files';
import { readStatus } from '../status/read-status';
import type { Reading } from '../status/reading';
import { isLandingBranch } from '../verdicts/landing-branches';
import type { ArchiveItem } from './archive-step';
import { type FolderContents, lookInside, NOTHING_INSIDE, searchFolder } from './look-inside';
import { listSection } from './plan-section';
import { refuseContents, refuseRemoval } from './removal-guard';
import { planRemoval } from './remove';

interface GroupMember {
  alias: string;
  path: string;
  commonDir: string;
  deletesBranch(branch?: string): boolean;
}

/** Worktrees that go to the archive as one entry, all or none. */
export interface Group {
  operation: string;
  label: string;
  /** A set's folder, which goes too, with its loose files. */
  folder?: string;
  /** Each after the one that holds it. */
  members: GroupMember[];
  /** As in a clean-up: only what is in a landing branch or has no work, and no loose file. */
  onlyFinished?: boolean;
}

export type JudgedMember = GroupMember & ({ reading: Reading; row: Row } | { row?: undefined; fault: string });

const FINISHED = ['integrated', 'no_work', 'base'];
const inTurn = pLimit(CORES);

/** Reads one member of each of several groups with one reading of each repository. */
export function memberJudge(paths: string[], signal?: AbortSignal): (member: GroupMember) => Promise<JudgedMember> {
  const readings = new Map<string, Promise<Reading>>();
  return async (member) => {
    const { commonDir, path } = member;
    if (!readings.has(commonDir)) {
      readings.set(commonDir, inTurn(readStatus, commonDir, { order: false, only: paths, signal }));
    }
    try {
      const reading = await readings.get(commonDir)!;
      const row = reading.document.rows.find(({ id }) => id === path);
      return row ? { ...member, reading, row } : { ...member, fault: `${path} is no longer a worktree.` };
    } catch (error) {
      signal?.throwIfAborted();
      return { ...member, fault: messageOf(error) };
    }
  };
}

/** Members inside a member, or inside the set's folder, leave along with it. */
function withoutMembers<Contents extends FolderContents>(contents: Contents, paths: string[]): Contents {
  return { ...contents, worktrees: contents.worktrees.filter((path) => !paths.includes(path)) };
}

async function planMember(member: JudgedMember, group: Group, signal?: AbortSignal): Promise<Partial<ArchiveItem>> {
  if (!member.row)
    return { refusals: [{ code: 'unreadable', message: member.fault, remedy: 'See `agentwt status`.' }] };
  const { reading, row, path } = member;
  const { inventory, settings } = reading;
  const paths = group.members.map((one) => one.path);
  const isMember = (inner: string): boolean => paths.includes(join(path, inner.replace(/\/$/, '')));
  const worktree = inventory.worktrees.find((one) => one.path === path);
  const found = withoutMembers(await lookInside(worktree, signal), paths);
  const inside = { ...found, ignored: found.ignored.filter((name) => !isMember(name)) };
  // The walk of the folder names every nested repository again, and knows which of them are members.
  const reasons = row.unsafe_reasons.filter(({ code }) => code !== 'nested_checkout' || !group.folder);
  const deletes = member.deletesBranch(row.branch) && !isLandingBranch(row.branch, inventory.trunk, settings);
  const item = planRemoval(reading, { ...row, unsafe_reasons: reasons }, inside, deletes && row.branch !== undefined);

  const refusals = item.refusals ?? [];
  if (group.onlyFinished && refusals.length === 0 && !FINISHED.includes(row.verdicts?.state ?? '')) {
    const message = `It is not in a landing branch. ${describeVerdict(row)}`;
    refusals.push({ code: 'not_landed', message, remedy: 'Land it first.' });
  }
  return { ...item, refusals };
}

/** The guards for what is in a set's folder but in none of its members. An agent for the whole task runs there. */
async function guardFolder(folder: string, members: JudgedMember[], signal?: AbortSignal): Promise<Refusal[]> {
  const first = members.find((member) => member.row);
  if (!first?.row) return [];
  const { reading, row } = first;
  const paths = members.map(({ path }) => path);
  const [place, ...others] = [folder, ...paths].map((path) => ({ path, primary: false, exists: true }));
  const holders = await readHolders({ ...reading.inventory, worktrees: [place!, ...others] }, reading.settings);
  const standIn = { ...row, id: folder, branch: undefined, unsafe_reasons: holderReasons(holders, place!) };
  const contents = await searchFolder(folder, undefined, signal);
  const isLoose = (path: string): boolean => !paths.some((member) => join(folder, path).startsWith(member + join('/')));
  return [
    ...refuseRemoval(reading, standIn, undefined, NOTHING_INSIDE, false),
    ...refuseContents({ ...withoutMembers(contents, paths), repositories: contents.repositories.filter(isLoose) }),
  ];
}

function refuseLoose(loose: string[], members: JudgedMember[]): Refusal[] {
  const noise = members.flatMap((member) => (member.row ? member.reading.settings.noise : []));
  const work = loose.filter((path) => !noise.some((name) => `/${path}`.endsWith(`/${name.replace(/\/$/, '')}`)));
  if (work.length === 0) return [];
  const message = `Its folder holds ${count(work.length, 'loose file')} that no repository has, such as ${work[0]}.`;
  return [{ code: 'loose_files', message, remedy: '`agentwt set remove` archives them with the set.' }];
}

/** Runs the removal guard on every member, and gives one item whose refusals are those of all. */
export async function planGroupRemoval(
  group: Group,
  signal?: AbortSignal,
  known?: JudgedMember[],
): Promise<ArchiveItem> {
  const { operation, label, folder, onlyFinished } = group;
  const paths = group.members.map(({ path }) => path);
  const members = known ?? (await Promise.all(group.members.map(memberJudge(paths, signal))));
  const parts = await Promise.all(members.map((member) => inTurn(planMember, member, group, signal)));
  const isAlone = !folder && members.length === 1;
  const named = (i: number, text: string): string => (isAlone ? text : `${members[i]!.alias}: ${text}`);
  const bare = folder && !paths.includes(folder) ? folder : undefined;
  const loose = bare ? listLoose(bare, paths) : [];

  const verdicts = members.map(({ row }, i) => named(i, row ? verdictLabel(row) : 'unknown'));
  const requested = parts.flatMap(
    ({ request }, i) => request?.members.map((one) => ({ ...one, label: members[i]!.alias })) ?? [],
  );
  const branches = requested.some(({ deleteBranch }) => deleteBranch) ? 'and' : 'but keeps';
  return {
    id: folder ?? paths[0]!,
    label,
    summary:
      (isAlone && parts[0]!.summary) ||
      `Removes ${count(members.length, 'worktree')} as one, ${branches} their branches.`,
    sections: [
      ...listSection('Members', isAlone ? [] : verdicts),
      ...listSection('Loose files, which go to the archive too', loose, true),
      ...parts.flatMap(({ sections = [] }, i) => sections.map((one) => ({ ...one, title: named(i, one.title) }))),
    ],
    refusals: [
      ...parts.flatMap(({ refusals = [] }, i) => refusals.map((one) => ({ ...one, message: named(i, one.message) }))),
      ...(bare ? await guardFolder(bare, members, signal) : []),
      ...(onlyFinished ? refuseLoose(loose, members) : []),
    ],
    facts: [paths, parts.map(({ facts }) => facts), loose],
    request: {
      operation,
      label,
      summary: (isAlone && parts[0]!.request?.summary) || verdicts.join(', '),
      // Inner members leave first.
      members: requested.reverse(),
      loose: bare ? [{ path: bare }] : [],
      locks: folder ? [folder] : [],
    },
  };
}
