import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../shared/errors';
import type { LayoutHeader, WorktreeState } from '../../shared/topology';
import { LOCAL_PREFIX } from '../git/refs';
import { countChanges, readChanges } from '../inventory/changes';
import type { Inventory } from '../inventory/inventory';
import { labelOf, type Worktree } from '../inventory/worktrees';
import { listFolder } from '../system/files';
import { CONTAINER_SUFFIX } from './layout';
import { type Placements, placeWorktrees } from './placement';

/** What `topology`, `inspect` and `where` are all made from. */
export interface Survey {
  header: LayoutHeader;
  placements: Placements;
  /** Of the worktrees that were asked for. */
  states: WorktreeState[];
  issueIds: Set<string>;
  findings: string[];
}

function readIssueIds(primary: string, findings: string[]): Set<string> {
  try {
    const files = listFolder(join(primary, '.ai/repo/project/issues')).filter((name) => name.endsWith('.yaml'));
    return new Set(files.map((name) => name.slice(0, -'.yaml'.length)).filter((id) => id.toLowerCase() !== 'readme'));
  } catch (error) {
    findings.push(`Cannot read the issue ids: ${messageOf(error)}`);
    return new Set();
  }
}

/** The leftmost part of the name that is an issue id, or starts with one and a hyphen. The longest id wins. */
export function issueOf(branch: string | undefined, issueIds: Set<string>): string | undefined {
  for (const part of branch?.split('/') ?? []) {
    for (let end = part.length; end > 0; end = part.lastIndexOf('-', end - 1)) {
      if (issueIds.has(part.slice(0, end))) return part.slice(0, end);
    }
  }
  return undefined;
}

function headerOf({ repo, trunk, worktrees }: Inventory, { primary, container }: Placements): LayoutHeader {
  return {
    schema: 'agentwt/worktree-topology/v1',
    repository: { primary_worktree: primary, git_common_dir: repo.commonDir, name: repo.name },
    container: primary ? { path: container, suffix: CONTAINER_SUFFIX, exists: existsSync(container) } : undefined,
    trunk: {
      branch: trunk.branch,
      source: trunk.source,
      checked_out_at: worktrees.find(({ branch }) => branch && branch === trunk.branch)?.path,
    },
  };
}

/** Places every worktree, and counts the uncommitted work of those that are `wanted`. */
export async function survey(inventory: Inventory, wanted: Worktree[]): Promise<Survey> {
  const findings = [...inventory.findings];
  const placements = placeWorktrees(inventory);
  const issueIds = readIssueIds(inventory.repo.path, findings);
  const changes = await readChanges(inventory.repo, wanted);

  const states = wanted.map((worktree): WorktreeState => {
    const { path, branch, head, exists, locked, prunable } = worktree;
    const placement = placements.worktrees.get(path)!;
    const own = changes.get(path);
    if (own instanceof Error) findings.push(own.message);
    const known = own instanceof Error ? undefined : own;
    const nested = known?.nestedCheckouts.map((folder) => ({ path: folder, untracked: true })) ?? [];
    return {
      path,
      kind: worktree.primary ? 'primary' : 'linked',
      branch,
      label: labelOf(worktree),
      head,
      detached: !branch,
      exists,
      current: path === inventory.current?.path,
      locked,
      prunable,
      dirty: known && countChanges([...known.paths, ...nested], known.inProgress),
      upstream: branch ? inventory.refs.get(LOCAL_PREFIX + branch)?.upstream : undefined,
      issue: issueOf(branch, issueIds),
      ...placement,
      standing: placement.standing ?? undefined,
    };
  });
  return { header: headerOf(inventory, placements), placements, states, issueIds, findings };
}
