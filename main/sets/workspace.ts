import { dirname, join, posix } from 'node:path';
import { AgentwtError, messageOf } from '../../shared/errors';
import { commonDirOf, gitDirAt, isRepositoryDir } from '../git/git-dirs';
import { isInside, realPath } from '../system/files';
import { configFilesIn, DEFAULT_ROOT } from './config-files';
import { readRecord, usable } from './record';
import { readWorkspaceConfig } from './workspace-config';

/** A repository that a set can have a member of. */
export interface Project {
  /** Where its member goes in a set's folder, with `/`. */
  alias: string;
  /** Its key in the workspace's file, which may differ from its path. */
  name: string;
  path: string;
  commonDir: string;
}

export interface Workspace {
  path: string;
  /** Where its file puts sets. */
  root: string;
  /** Nested ones too, each after the one that holds it. */
  projects: Project[];
  /** Listed, but no repository is there. */
  absent: Omit<Project, 'commonDir'>[];
  /** Why the projects may be incomplete. */
  faults: AgentwtError[];
}

/** The common dir of the repository that is exactly `folder`. */
export function commonDirAt(folder: string): string | undefined {
  const gitDir = gitDirAt(folder);
  const commonDir = gitDir && commonDirOf(gitDir);
  if (commonDir && !isRepositoryDir(commonDir)) throw new Error(`its git dir ${commonDir} is gone or damaged`);
  return commonDir;
}

/** Walks the tree of the workspace at the real path `path`. It starts no git. */
export async function readWorkspace(path: string): Promise<Workspace> {
  const workspace: Workspace = { path, root: join(path, DEFAULT_ROOT), projects: [], absent: [], faults: [] };
  const visited = new Set<string>();

  const visit = async (project: Omit<Project, 'commonDir'>): Promise<void> => {
    if (visited.has(project.path)) return;
    visited.add(project.path);
    try {
      const commonDir = commonDirAt(project.path);
      if (commonDir) workspace.projects.push({ ...project, commonDir });
      const config = await readWorkspaceConfig(project.path);
      if (!commonDir && !config) workspace.absent.push(project);
      if (project.path === path && config?.worktreesDir) workspace.root = join(path, config.worktreesDir);
      for (const inner of config?.projects ?? []) {
        const [alias, name] = [posix.join(project.alias, inner.path), posix.join(project.name, inner.name)];
        await visit({ alias, name, path: realPath(join(project.path, inner.path)) });
      }
    } catch (error) {
      const message = `Cannot inspect ${project.path}: ${messageOf(error)}`;
      const remedy = 'Repair it, or take it out of the workspace.';
      workspace.faults.push(error instanceof AgentwtError ? error : new AgentwtError('unreadable', message, remedy));
    }
  };
  await visit({ alias: '.', name: '.', path });
  return workspace;
}

/** A set holds its own copy of the workspace's file, which stands for the workspace that the set was made from. */
function projectBehind(folder: string): string | undefined {
  try {
    const gitDir = gitDirAt(folder);
    const record = gitDir === undefined ? undefined : usable(readRecord(gitDir));
    const isCopy = record?.set !== undefined && isInside(folder, record.set);
    return isCopy && configFilesIn(record.project).length > 0 ? realPath(record.project) : undefined;
  } catch {
    // A damaged `.git` further up is no member of a set.
    return undefined;
  }
}

/** The nearest workspace at or above a real path. */
export function workspaceAround(folder: string): string | undefined {
  for (let at = folder; ; at = dirname(at)) {
    const found = projectBehind(at) ?? (configFilesIn(at).length > 0 ? at : undefined);
    if (found || at === dirname(at)) return found;
  }
}

/** What the record of a single worktree calls its project: the workspace that lists the repository, or else itself. */
export async function projectOf(repo: { path: string; commonDir: string }): Promise<string> {
  const around = workspaceAround(repo.path);
  const projects = around ? (await readWorkspace(around)).projects : [];
  return around && projects.some(({ commonDir }) => commonDir === realPath(repo.commonDir)) ? around : repo.path;
}
