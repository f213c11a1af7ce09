import type { ComponentType } from 'react';
import type { CommandName } from '../../shared/commands';
import { ArchiveTab } from '../archive/ArchiveTab';
import { LayoutTab } from '../layout/LayoutTab';
import { SetsTab } from '../sets/SetsTab';
import { TrainTab } from '../train/TrainTab';
import { WorktreesTab } from '../worktrees/WorktreesTab';
import type { Repository } from './repository';

interface Tab {
  id: string;
  /** Gives the tab its title and its key. */
  command: CommandName;
  Page: ComponentType<{ repo: Repository }>;
}

export const TABS: Tab[] = [
  { id: 'worktrees', command: 'tab_worktrees', Page: WorktreesTab },
  { id: 'train', command: 'tab_train', Page: TrainTab },
  { id: 'layout', command: 'tab_layout', Page: LayoutTab },
  { id: 'archive', command: 'tab_archive', Page: ArchiveTab },
  { id: 'sets', command: 'tab_sets', Page: SetsTab },
];
