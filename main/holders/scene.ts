import { isAbsolute } from 'node:path';
import type { Holder } from '../../shared/holders';
import type { Settings } from '../../shared/settings';
import { shellCommand } from '../../shared/text';
import type { Worktree } from '../inventory/worktrees';
import { occupantAround } from '../topology/destination';
import { resolvedPath } from '../topology/layout';
import type { ProcessTable } from './processes/table';

/** What every kind of holder is looked for in. */
export interface Scene {
  worktrees: Worktree[];
  settings: Settings;
  processes: ProcessTable;
  now: number;
  findings: string[];
  /** Look only at sessions that are known already or that announce themselves, and search for no others. */
  quick: boolean;
  /** Says that holders may have been missed, so that no worktree passes for free. One bad file is no reason to. */
  blindTo(what: string, error: unknown): void;
  /** The innermost worktree around a folder, by real paths and whole components. */
  worktreeAt(folder: string | undefined): Worktree | undefined;
}

export interface Sighting {
  worktree: Worktree;
  holder: Holder;
}

/** What each file in `agents/` exports as `agent`. Adding an agent is adding one such file. */
export interface Agent {
  title: string;
  find(scene: Scene): Promise<Sighting[]>;
  /** Where its sessions leave traces. They need not exist. */
  folders(settings: Settings): WatchedFolder[];
}

export interface WatchedFolder {
  path: string;
  recursive: boolean;
}

export function makeLocator(worktrees: Worktree[]): Record<'byRealPath' | 'byAnyPath', Scene['worktreeAt']> {
  const site = { occupants: new Map(worktrees.map((worktree) => [resolvedPath(worktree.path), worktree])) };
  const known = new Map<string, Worktree | undefined>();
  return {
    byRealPath: (folder) => (folder && isAbsolute(folder) ? occupantAround(site, folder) : undefined),
    byAnyPath(folder) {
      if (!folder || !isAbsolute(folder)) return undefined;
      if (!known.has(folder)) known.set(folder, occupantAround(site, resolvedPath(folder)));
      return known.get(folder);
    },
  };
}

/** `command` with the session's id, run in `folder`. An id that could pass for an option gives none. */
export function resumeCommand(folder: string, command: string[], id: string | undefined): string | undefined {
  return id && /^\w[\w-]*$/.test(id) ? `${shellCommand('cd', folder)} && ${shellCommand(...command, id)}` : undefined;
}
