import type { PullRequest, PullRequests } from '../../shared/details';
import { messageOf } from '../../shared/errors';
import { type Ref, shortRefName } from '../git/refs';
import { type Inventory, readInventory } from '../inventory/inventory';
import { readSettings, settingsFor } from '../settings/store';
import { findProgram } from './find-program';
import { checksOf, type Listed, listPullRequests, MOST_OPEN } from './gh';

const FRESH_MILLISECONDS = 60_000;

/** By repository. Callers share a request that is under way, and a failure is not kept. */
const answers = new Map<string, { at: number; listing: ReturnType<typeof listPullRequests> }>();

/** Names get reused and forks share them, so a name alone joins only an open pull request from the same repository. */
function pullRequestOf(branch: Ref, { repo, trunk }: Inventory, listed: Listed[]): PullRequest[] {
  if (branch.name === trunk.branch) return [];
  const tracked = shortRefName(repo.config.get(`branch.${branch.name}.merge`) ?? '');
  const named = listed.filter(({ headRefName }) => headRefName === branch.name);
  const isOpen = ({ state }: Listed): boolean => state === 'OPEN';
  const hasHead = ({ headRefOid }: Listed): boolean => headRefOid === branch.head;
  const match =
    named.find((entry) => isOpen(entry) && (hasHead(entry) || !entry.isCrossRepository)) ??
    named.find(hasHead) ??
    listed.find((entry) => entry.headRefName === tracked && tracked !== trunk.branch && hasHead(entry));
  if (!match) return [];
  const { number, title, url, state, isDraft } = match;
  const ended = state === 'MERGED' ? 'merged' : 'closed';
  return [
    {
      branch: branch.name,
      number,
      title,
      url: url.startsWith('https://') ? url : undefined,
      state: isOpen(match) ? (isDraft ? 'draft' : 'open') : ended,
      checks: checksOf(match),
      same_head: hasHead(match),
    },
  ];
}

export async function readPullRequests(folder: string, refresh: boolean, signal?: AbortSignal): Promise<PullRequests> {
  const inventory = await readInventory(folder, signal);
  const { path } = inventory.repo;
  if (!settingsFor(await readSettings(), path).pull_requests) return { state: 'off', pull_requests: [], findings: [] };
  const gh = findProgram('gh');
  if (!gh) return { state: 'no_gh', pull_requests: [], findings: [] };

  for (const [key, { at }] of answers) if (Date.now() - at > FRESH_MILLISECONDS) answers.delete(key);
  if (refresh || !answers.has(path)) answers.set(path, { at: Date.now(), listing: listPullRequests(gh, path) });
  const { at, listing } = answers.get(path)!;
  try {
    const { open, closed } = await listing;
    const listed = [...open, ...closed];
    return {
      state: 'ready',
      pull_requests: inventory.branches.flatMap((branch) => pullRequestOf(branch, inventory, listed)),
      read_at: new Date(at).toISOString(),
      findings: open.length < MOST_OPEN ? [] : [`Only the newest ${MOST_OPEN} open pull requests were read.`],
    };
  } catch (error) {
    answers.delete(path);
    return { state: 'unknown', pull_requests: [], findings: [`gh could not list pull requests: ${messageOf(error)}`] };
  }
}
