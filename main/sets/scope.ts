import { homedir } from 'node:os';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import type { Settings } from '../../shared/settings';
import { commonDirOf, gitDirAt } from '../git/git-dirs';
import { readSettings } from '../settings/store';
import { lstatIfPresent, realPath } from '../system/files';
import { commonDirAt, type Project, readWorkspace, type Workspace, workspaceAround } from './workspace';

/** What a call about sets covers. */
export interface Scope {
  folder: string;
  workspace?: Workspace;
  /** The repository that the call came from. */
  current?: Project;
  /** Where new sets go. */
  root: string;
  settings: Settings;
}

function projectAround(folder: string): Project | undefined {
  for (let at = folder; at !== dirname(at); at = dirname(at)) {
    const gitDir = gitDirAt(at);
    if (!gitDir) continue;
    const commonDir = commonDirAt(at)!;
    const named = ['.git', '.bare'].includes(basename(commonDir)) ? dirname(commonDir) : undefined;
    const isLinked = commonDirOf(gitDir) !== gitDir;
    const path = named ?? (isLinked ? commonDir : at);
    const alias = basename(path).replace(/(.)\.git$/, '$1');
    return { alias, name: alias, path, commonDir };
  }
  return undefined;
}

function rootOf(workspace: Workspace | undefined, { sets_root }: Settings): string {
  if (!workspace) return resolve(homedir(), sets_root.replace(/^~(?=$|[\\/])/, '.'));
  return resolve(workspace.path, process.env.META_WORKTREES || workspace.root);
}

/** The workspace may have faults. It starts no git. */
export async function surveyScope(called: string): Promise<Scope> {
  const folder = realPath(called);
  if (!lstatIfPresent(folder)) throw new AgentwtError('not_found', `${called} does not exist.`, 'Check the path.');
  const around = workspaceAround(folder);
  const [workspace, settings] = await Promise.all([around ? readWorkspace(around) : undefined, readSettings()]);
  return { folder, workspace, current: projectAround(folder), root: realPath(rootOf(workspace, settings)), settings };
}

export async function readScope(folder: string): Promise<Scope> {
  const scope = await surveyScope(folder);
  const [fault] = scope.workspace?.faults ?? [];
  if (fault) throw fault;
  return scope;
}

function distinct(projects: Project[]): Project[] {
  const seen = new Set<string>();
  return projects.filter(({ commonDir }) => !seen.has(commonDir) && seen.add(commonDir));
}

/** The repositories whose records are searched. */
export function projectsIn({ workspace, current }: Scope): Project[] {
  return distinct([...(workspace?.projects ?? []), ...(current ? [current] : [])]);
}

export function describeAbsent({ workspace }: Scope): string[] {
  const absent = workspace?.absent.filter(({ alias }) => alias !== '.') ?? [];
  return absent.map(({ name, path }) => `The project ${name} is left out: no repository is at ${path}`);
}

function findProject({ workspace, folder }: Scope, name: string): Project {
  const isNamed = (project: Omit<Project, 'commonDir'>): boolean =>
    project.name === name || project.alias === posix.normalize(name).replace(/\/$/, '');
  const listed = workspace?.projects.find(isNamed);
  if (listed) return listed;
  if (workspace?.absent.some(isNamed)) {
    throw new AgentwtError('not_found', `The project ${name} has not been cloned.`, 'Clone it, or leave it out.');
  }
  const path = realPath(resolve(folder, name));
  const found = gitDirAt(path) ? projectAround(path) : undefined;
  if (found) return workspace?.projects.find(({ commonDir }) => commonDir === found.commonDir) ?? found;
  const message = `${name} is ${workspace ? `no project of ${workspace.path}, and ` : ''}not the folder of a repository.`;
  throw new AgentwtError('not_found', message, 'Name a project, or the path of a repository.');
}

/** The repositories that `--repo` names. Without any: the whole workspace, or else the one that the call came from. */
export function chooseProjects(scope: Scope, names: string[] = []): Project[] {
  const named = names.map((name) => findProject(scope, name));
  const chosen = distinct(named.length > 0 ? named : (scope.workspace?.projects ?? projectsIn(scope)));
  if (chosen.length === 0) {
    const message = `${scope.folder} is in no repository, and in no workspace that has one.`;
    throw new AgentwtError('invalid_input', message, 'Name the repositories with --repo.');
  }
  const byPlace = new Map<string, Project>();
  for (const project of chosen) {
    const twin = byPlace.get(project.alias.toLowerCase());
    if (twin) {
      const message = `${twin.path} and ${project.path} would both go to ${join('NAME', project.alias)}.`;
      throw new AgentwtError('invalid_input', message, 'List them in a .meta file, under different paths.');
    }
    byPlace.set(project.alias.toLowerCase(), project);
  }
  return chosen;
}
