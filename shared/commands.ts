export const MENUS = ['File', 'View', 'Repository', 'Worktree'] as const;
export type MenuName = (typeof MENUS)[number];

export interface Command {
  title: string;
  menu: MenuName;
  /** Written as an Electron accelerator. */
  keys?: string;
}

/** Every command of the window. The keyboard, the palette and the native menus all derive from this table. */
export const commands = {
  add_repository: { title: 'Add repository…', menu: 'File', keys: 'CmdOrCtrl+O' },
  scan_folder: { title: 'Scan a folder for repositories…', menu: 'File', keys: 'CmdOrCtrl+Shift+O' },
  settings: { title: 'Settings', menu: 'File', keys: 'CmdOrCtrl+,' },

  palette: { title: 'Command palette', menu: 'View', keys: 'CmdOrCtrl+K' },
  needs_you: { title: 'Needs you', menu: 'View', keys: '0' },
  tab_worktrees: { title: 'Worktrees', menu: 'View', keys: '1' },
  tab_train: { title: 'Train', menu: 'View', keys: '2' },
  tab_layout: { title: 'Layout', menu: 'View', keys: '3' },
  tab_archive: { title: 'Archive', menu: 'View', keys: '4' },
  tab_sets: { title: 'Sets', menu: 'View', keys: '5' },
  previous_repository: { title: 'Previous repository', menu: 'View', keys: '[' },
  next_repository: { title: 'Next repository', menu: 'View', keys: ']' },
  filter: { title: 'Filter worktrees', menu: 'View', keys: '/' },

  new_worktree: { title: 'New worktree…', menu: 'Repository', keys: 'N' },
  new_set: { title: 'New set…', menu: 'Repository', keys: 'Shift+N' },
  clean: { title: 'Clean up…', menu: 'Repository', keys: 'Shift+C' },
  clean_all: { title: 'Clean up every repository…', menu: 'Repository' },
  land: { title: 'Land the train…', menu: 'Repository', keys: 'Shift+L' },
  prune: { title: 'Prune what has expired…', menu: 'Repository' },
  undo: { title: 'Undo the last operation…', menu: 'Repository', keys: 'U' },
  fetch: { title: 'Fetch', menu: 'Repository', keys: 'Shift+F' },
  forget_repository: { title: 'Stop watching this repository', menu: 'Repository' },

  open_editor: { title: 'Open in editor', menu: 'Worktree', keys: 'E' },
  open_terminal: { title: 'Open in terminal', menu: 'Worktree', keys: 'T' },
  open_file_manager: { title: 'Open in file manager', menu: 'Worktree', keys: 'O' },
  diff: { title: 'Show diff', menu: 'Worktree', keys: 'D' },
  show_conflict: { title: 'Show conflict', menu: 'Worktree', keys: 'V' },
  copy_path: { title: 'Copy path', menu: 'Worktree', keys: 'C' },
  copy_resume: { title: 'Copy resume command', menu: 'Worktree', keys: 'R' },
  migrate: { title: 'Migrate', menu: 'Worktree', keys: 'Shift+M' },
  repair: { title: 'Repair', menu: 'Worktree' },
  merge: { title: 'Merge…', menu: 'Worktree', keys: 'M' },
  sync: { title: 'Sync with its base…', menu: 'Worktree', keys: 'S' },
  land_selected: { title: 'Land as a train, with the check…', menu: 'Worktree', keys: 'L' },
  unlock: { title: 'Unlock…', menu: 'Worktree' },
  remove: { title: 'Remove', menu: 'Worktree', keys: 'CmdOrCtrl+Backspace' },
} as const satisfies Record<string, Command>;

export type CommandName = keyof typeof commands;

export const commandList = Object.entries(commands) as [CommandName, Command][];

export function isCommandName(name: string): name is CommandName {
  return Object.hasOwn(commands, name);
}

/** The keys that a native menu may claim. It leaves the others to the window, as they also serve for typing. */
export function acceleratorOf({ keys }: Command): string | undefined {
  return keys?.startsWith('CmdOrCtrl+') && !keys.endsWith('Backspace') ? keys : undefined;
}
