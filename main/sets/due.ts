import { dirname, join } from 'node:path';
import { messageOf } from '../../shared/errors';
import { isExpired, lifeLabel } from '../../shared/record-words';
import type { WorktreeRecord } from '../../shared/records';
import { listFolder, realPath } from '../system/files';
import { CONTAINER_SUFFIX } from '../topology/layout';
import { configFilesIn } from './config-files';
import { type Survey, surveySets } from './find-sets';
import { listLinks } from './links';
import { usable } from './record';
import { projectsIn, type Scope } from './scope';
import { commonDirAt, readWorkspace, type Workspace } from './workspace';

/** Whether `prune` may take something, and why or why not. `unknown`: it could not be judged. */
interface Dueness {
  due: boolean | 'unknown';
  reason: string;
}

type Holding = { alias?: string; commonDir: string };

/** Judges by each record's own project, which need not be the workspace that the call came from. */
export function duenessJudge(scope: Scope): (record: WorktreeRecord, members: Holding[]) => Promise<Dueness> {
  const workspaces = new Map<string, Workspace | Promise<Workspace>>();
  if (scope.workspace) workspaces.set(scope.workspace.path, scope.workspace);

  return async (record, members) => {
    if (isExpired(record)) return { due: true, reason: `It ${lifeLabel(record)}.` };
    if (record.ephemeral) return { due: true, reason: 'It was created as ephemeral.' };
    const kept = {
      due: false,
      reason: record.expires_at ? `It has ${lifeLabel(record)}.` : 'No time to live was set.',
    };
    try {
      // Outside a workspace there is no project to leave, and one that was deleted can say nothing.
      if (configFilesIn(record.project).length === 0) return kept;
      const path = realPath(record.project);
      if (!workspaces.has(path)) workspaces.set(path, readWorkspace(path));
      const { projects, absent, faults } = await workspaces.get(path)!;
      const isListed = ({ alias, commonDir }: Holding): boolean =>
        projects.some((project) => project.commonDir === commonDir) ||
        absent.some((project) => project.alias === alias || project.name === alias);
      if (members.some(isListed)) return kept;
      if (faults[0]) throw faults[0];
      return {
        due: true,
        reason: `${members.length > 1 ? 'Its repositories have all' : 'Its repository has'} left ${path}.`,
      };
    } catch (error) {
      return { due: 'unknown', reason: `Whether it still belongs to its project is unknown. ${messageOf(error)}` };
    }
  };
}

/** Repositories that the workspace no longer lists, found by the folder of worktrees beside them. */
function formerProjects(scope: Scope, faults: Survey['faults']): string[] {
  const { workspace } = scope;
  if (!workspace) return [];
  const listed = new Set(projectsIn(scope).map(({ commonDir }) => commonDir));
  const inner = workspace.projects.filter(({ alias }) => alias !== '.');
  return [...new Set([workspace.path, ...inner.map(({ path }) => dirname(path))])].flatMap((parent) => {
    try {
      return listFolder(parent)
        .filter((name) => name.endsWith(CONTAINER_SUFFIX) && name !== CONTAINER_SUFFIX)
        .flatMap((name) => commonDirAt(join(parent, name.slice(0, -CONTAINER_SUFFIX.length))) ?? [])
        .filter((commonDir) => !listed.has(commonDir));
    } catch (error) {
      faults.push({ path: parent, message: `Cannot search ${parent}: ${messageOf(error)}` });
      return [];
    }
  });
}

/** All that `prune` looks at, by folder and by record. `links` are the worktrees that are in no set. It starts no git. */
export function surveyForPrune(scope: Scope): Survey {
  const { workspace, current } = scope;
  const { sets, links, faults } = surveySets(scope);
  for (const [i, { message }] of workspace?.faults.entries() ?? [])
    faults.push({ path: `${workspace!.path} ${i + 1}`, message });
  for (const commonDir of formerProjects(scope, faults)) {
    try {
      links.push(...listLinks(commonDir).filter(({ record }) => usable(record)?.project === workspace!.path));
    } catch (error) {
      faults.push({ path: commonDir, message: `Cannot list the worktrees of ${commonDir}: ${messageOf(error)}` });
    }
  }
  const inSets = new Set(sets.flatMap(({ members }) => members.map(({ adminDir }) => adminDir)));
  // The root in the settings is shared by all repositories, and a call from one of them is about that one.
  const isOurs = ({ members, stale, strays }: Survey['sets'][number]): boolean =>
    Boolean(workspace) ||
    !current ||
    [...members, ...stale, ...strays].some(({ commonDir }) => commonDir === current.commonDir);
  return {
    sets: sets.filter(isOurs),
    links: links.filter(({ adminDir, record }) => !inSets.has(adminDir) && usable(record)?.set === undefined),
    faults,
  };
}
