import { canCleanUp } from './cleanup';
import { ageOf } from './duration';
import { agentTitle, holdersOf } from './holder-words';
import { isExpired } from './record-words';
import type { Row, StatusDocument } from './status';
import { count } from './text';
import type { Diagnostic, DiagnosticCode } from './topology';

const URGENT_KINDS = ['waiting', 'abandoned', 'conflict', 'topology'] as const;
const KINDS = [...URGENT_KINDS, 'cleanup', 'expired', 'hint'] as const;
export type AttentionKind = (typeof KINDS)[number];

export interface AttentionItem {
  /** Changes when the item does. `settings.dismissed` holds these. */
  key: string;
  kind: AttentionKind;
  repo: { name: string; path: string };
  /** The ids of the rows that it is about. Empty when it is about the whole repository. */
  rows: string[];
  title: string;
  detail: string;
  /** Since when it has been so, in RFC 3339. */
  since?: string;
  /** A command that deals with it, to offer for copying. */
  command?: string;
}

export interface Attention {
  /** The most urgent first. Its length is the count that the tray shows. */
  urgent: AttentionItem[];
  /** What can be cleaned up, then hints. */
  quiet: AttentionItem[];
  /** Hidden until they change. */
  dismissed: AttentionItem[];
}

/** `facts` are what has to change for a dismissed item to come back. */
type Draft = Omit<AttentionItem, 'key' | 'repo'> & { facts: unknown };

/** A code that is not here is either how a tool normally works, or only a detail of another. */
const LAYOUT_ITEMS: Partial<Record<DiagnosticCode, [kind: 'topology' | 'hint', title: (subject: string) => string]>> = {
  'worktree.container_occupied': ['topology', (subject) => `${subject} took the folder meant for all worktrees`],
  'worktree.destination_conflict': ['topology', (subject) => `Something is in the place of ${subject}`],
  'worktree.branch_already_checked_out': ['topology', (subject) => `A branch is checked out twice: ${subject}`],
  'worktree.path_escape': ['topology', (subject) => `A link diverts the place of ${subject}`],
  'worktree.invalid_branch_name': ['topology', (subject) => `No folder can be named after ${subject}`],
  'worktree.stale_registration': ['topology', (subject) => `Git has lost track of ${subject}`],
  'worktree.missing': ['topology', (subject) => `No folder is left of ${subject}`],
  'worktree.trunk_unknown': ['topology', () => 'The trunk is unknown'],
  'worktree.path_mismatch': ['hint', (subject) => `${subject} can move into place`],
  'worktree.primary_on_non_trunk': ['hint', (subject) => `The primary checkout is on ${subject}`],
  'worktree.trunk_in_linked_worktree': ['hint', () => 'The trunk is in a linked worktree'],
  'worktree.case_collision': ['hint', () => 'Branch names differ only in letter case'],
};

/** FNV-1a, so that a key stays short however many rows and paths it stands for. */
function digest(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let i = 0; i < text.length; i++) hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(i))) * 0x100000001b3n);
  return hash.toString(36);
}

const MOST_LISTED = 3;

function listed(names: string[]): string {
  const named = MOST_LISTED - 1;
  const parts = names.length > MOST_LISTED ? [...names.slice(0, named), `${names.length - named} more`] : names;
  return parts.length > 1 ? `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}` : (parts[0] ?? '');
}

const idsOf = (rows: Row[]): string[] => rows.map(({ id }) => id);
const labelsOf = (rows: Row[]): string => listed(rows.map(({ label }) => label));

function waitingAgents({ id, label, session }: Row, now: number): Draft[] {
  return holdersOf(session)
    .filter(({ status }) => status === 'waiting')
    .map(({ agent, waiting_for, since, session_id, pid, resume_command }) => ({
      kind: 'waiting',
      rows: [id],
      title: `${agentTitle(agent)} waits in ${label}`,
      detail: [waiting_for ?? 'input needed', ...(since ? [`for ${ageOf(since, now)}`] : [])].join(', '),
      since,
      command: resume_command,
      facts: [session_id ?? pid, waiting_for, since],
    }));
}

function abandonedWork({ id, label, uncommitted, dirty }: Row, now: number): Draft[] {
  if (uncommitted?.standing !== 'abandoned') return [];
  const { oldest_change: since, paths, remedy } = uncommitted;
  return [
    {
      kind: 'abandoned',
      rows: [id],
      title: `Abandoned work in ${label}`,
      detail: `${count(paths, 'uncommitted file')}${since ? `, the oldest changed ${ageOf(since, now)} ago` : ''}`,
      since,
      command: remedy,
      facts: [since, paths, dirty?.staged, dirty?.unstaged, dirty?.untracked, dirty?.conflicted],
    },
  ];
}

function conflicts({ rows, train, trunk }: StatusDocument): Draft[] {
  const clashing = rows.filter(({ order }) => order?.trunk_conflict || order?.conflicts_with.length);
  const byId = new Map(clashing.map((row) => [row.id, row]));
  const connected = new Set(train?.components.flat());
  const components = [
    ...(train?.components ?? []).map((ids) => [...ids].sort().flatMap((id) => byId.get(id) ?? [])),
    ...clashing.filter(({ id }) => !connected.has(id)).map((row) => [row]),
  ];
  return components
    .filter((members) => members.length > 0)
    .map((members) => {
      const clashes = members.flatMap(({ order }) => [order!.trunk_conflict ?? [], order!.conflicts_with].flat());
      const paths = [...new Set(clashes.flatMap((clash) => clash.paths))].sort();
      const onlyEdits = clashes.every((clash) => clash.uncommitted);
      const other = members[0]!.order!.trunk_conflict
        ? (train?.target ?? trunk.branch ?? 'the trunk')
        : 'another branch';
      const cause = `${listed(paths) || 'the layout of folders'}${onlyEdits ? ', through uncommitted edits' : ''}`;
      return {
        kind: 'conflict',
        rows: idsOf(members),
        ...(members.length > MOST_LISTED
          ? { title: `Conflicts among ${members.length} worktrees`, detail: `${cause} · ${labelsOf(members)}` }
          : {
              title: `${labelsOf(members)} ${members.length > 1 ? 'conflict' : `conflicts with ${other}`}`,
              detail: cause,
            }),
        facts: [paths, onlyEdits],
      };
    });
}

/** One item for each code, so that forty worktrees with one fault do not bury the rest. */
function layoutFaults({ rows, diagnostics }: StatusDocument): Draft[] {
  return Object.entries(LAYOUT_ITEMS).flatMap(([code, [kind, title]]) => {
    const matches = (entry: Diagnostic): boolean => entry.code === code;
    const affected = rows.filter((row) => row.diagnostics?.some(matches));
    const found = [...affected.flatMap((row) => row.diagnostics!), ...diagnostics].filter(matches);
    if (found.length === 0) return [];
    const together = code === 'worktree.path_mismatch' ? 'agentwt migrate' : 'agentwt topology';
    return {
      kind,
      rows: idsOf(affected),
      title: title(affected.length === 1 ? affected[0]!.label : count(affected.length, 'worktree')),
      detail: affected.length > 1 ? labelsOf(affected) : found.map(({ message }) => message).join(' '),
      command: found.length === 1 ? found[0]!.remedy : together,
      facts: found.map(({ message }) => message),
    };
  });
}

function cleanUp({ rows }: StatusDocument): Draft[] {
  const landed = rows.filter(canCleanUp);
  if (landed.length === 0) return [];
  const worktrees = landed.filter(({ worktree }) => worktree).length;
  const branches = landed.length - worktrees;
  const amounts = [
    ...(worktrees > 0 ? [count(worktrees, 'landed worktree')] : []),
    ...(branches > 0 ? [count(branches, 'landed branch', 'landed branches')] : []),
  ];
  return [
    {
      kind: 'cleanup',
      rows: idsOf(landed),
      title: `${listed(amounts)} can go`,
      detail: labelsOf(landed),
      command: 'agentwt clean',
      facts: landed.map(({ head }) => head),
    },
  ];
}

function expiry({ rows }: StatusDocument, now: number): Draft[] {
  const expired = rows.filter(({ record, standing }) => isExpired(record, now) && standing !== 'missing');
  if (expired.length === 0) return [];
  const names = expired.map(({ set, label }) => (set ? `the set ${set.name}` : label));
  const title = `${count(expired.length, 'worktree has', 'worktrees have')} expired`;
  return [
    { kind: 'expired', rows: idsOf(expired), title, detail: listed(names), command: 'agentwt prune', facts: null },
  ];
}

function itemsOf(document: StatusDocument, now: number): AttentionItem[] {
  const repo = { name: document.repo.name, path: document.repo.path };
  return [
    ...document.rows.flatMap((row) => [...waitingAgents(row, now), ...abandonedWork(row, now)]),
    ...conflicts(document),
    ...layoutFaults(document),
    ...cleanUp(document),
    ...expiry(document, now),
  ].map(({ facts, ...item }) => {
    return { key: `${item.kind}:${digest(JSON.stringify([repo.path, item.rows, facts]))}`, repo, ...item };
  });
}

/** By kind, then what has waited longest, then what involves the most rows. */
function byUrgency(a: AttentionItem, b: AttentionItem): number {
  const start = ({ since }: AttentionItem): number => (since ? Date.parse(since) : 0);
  return KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || start(a) - start(b) || b.rows.length - a.rows.length;
}

/** "Needs you", across repositories. `now` shapes only the words, never a key. */
export function attentionOf(documents: StatusDocument[], dismissed: string[] = [], now = Date.now()): Attention {
  const hidden = new Set(dismissed);
  const items = documents.flatMap((document) => itemsOf(document, now)).sort(byUrgency);
  const shown = items.filter(({ key }) => !hidden.has(key));
  const isUrgent = ({ kind }: AttentionItem): boolean => KINDS.indexOf(kind) < URGENT_KINDS.length;
  return {
    urgent: shown.filter(isUrgent),
    quiet: shown.filter((item) => !isUrgent(item)),
    dismissed: items.filter(({ key }) => hidden.has(key)),
  };
}
