import type { OpenerKind } from '../../shared/details';

/** In a command, this stands for the worktree's folder. */
export const PATH_MARK = '{path}';

/** A program on the PATH with its arguments, or a macOS application by the name of its bundle. */
export type KnownProgram = { name: string } & ({ command: string[] } | { application: string; args?: string[] });

const onPath = (name: string, ...command: string[]): KnownProgram => ({ name, command });
const application = (name: string, ...args: string[]): KnownProgram => ({ name, application: name, args });

const EDITORS_ON_PATH = [
  onPath('Visual Studio Code', 'code', PATH_MARK),
  onPath('Cursor', 'cursor', PATH_MARK),
  onPath('Windsurf', 'windsurf', PATH_MARK),
  onPath('Zed', 'zed', PATH_MARK),
  onPath('Zed', 'zeditor', PATH_MARK),
  onPath('VSCodium', 'codium', PATH_MARK),
  onPath('Sublime Text', 'subl', PATH_MARK),
  onPath('IntelliJ IDEA', 'idea', PATH_MARK),
  onPath('WebStorm', 'webstorm', PATH_MARK),
  onPath('PyCharm', 'pycharm', PATH_MARK),
];

/** In order of preference. A terminal without a mark starts in the folder that it is started from. */
export const KNOWN_PROGRAMS: Record<'linux' | 'darwin' | 'win32', Record<OpenerKind, KnownProgram[]>> = {
  linux: {
    editor: [
      ...EDITORS_ON_PATH,
      onPath('Kate', 'kate', PATH_MARK),
      onPath('Emacs', 'emacs', PATH_MARK),
      onPath('GVim', 'gvim', PATH_MARK),
    ],
    terminal: [
      onPath('Ghostty', 'ghostty', `--working-directory=${PATH_MARK}`),
      onPath('kitty', 'kitty', '--directory', PATH_MARK),
      onPath('WezTerm', 'wezterm', 'start', '--cwd', PATH_MARK),
      onPath('Alacritty', 'alacritty', '--working-directory', PATH_MARK),
      onPath('Ptyxis', 'ptyxis', '--new-window', `--working-directory=${PATH_MARK}`),
      onPath('GNOME Terminal', 'gnome-terminal', `--working-directory=${PATH_MARK}`),
      onPath('GNOME Console', 'kgx', `--working-directory=${PATH_MARK}`),
      onPath('Konsole', 'konsole', '--workdir', PATH_MARK),
      onPath('Xfce Terminal', 'xfce4-terminal', `--working-directory=${PATH_MARK}`),
      onPath('foot', 'foot'),
      onPath('Default terminal', 'x-terminal-emulator'),
      onPath('xterm', 'xterm'),
    ],
    file_manager: [
      onPath('Default file manager', 'xdg-open', PATH_MARK),
      onPath('Files', 'nautilus', PATH_MARK),
      onPath('Dolphin', 'dolphin', PATH_MARK),
      onPath('Thunar', 'thunar', PATH_MARK),
    ],
  },
  darwin: {
    editor: [
      ...['Visual Studio Code', 'Cursor', 'Windsurf', 'Zed', 'VSCodium', 'Sublime Text'].map((name) =>
        application(name),
      ),
      ...['IntelliJ IDEA', 'WebStorm', 'PyCharm', 'Nova', 'BBEdit'].map((name) => application(name)),
    ],
    terminal: [
      application('Ghostty'),
      application('iTerm'),
      application('Warp'),
      application('kitty', '--directory', PATH_MARK),
      application('WezTerm', 'start', '--cwd', PATH_MARK),
      application('Alacritty', '--working-directory', PATH_MARK),
      application('Terminal'),
    ],
    // Revealed, not opened: `open` would run a worktree whose name ends in `.app`.
    file_manager: [onPath('Finder', 'open', '-R', PATH_MARK)],
  },
  win32: {
    // Editors put a batch file on the PATH, which only a shell can start. The program lies beside or above it.
    editor: [
      onPath('Visual Studio Code', '..\\Code.exe', PATH_MARK),
      onPath('Cursor', '..\\..\\..\\Cursor.exe', PATH_MARK),
      onPath('Zed', 'zed.exe', PATH_MARK),
      onPath('Sublime Text', 'subl.exe', PATH_MARK),
      onPath('IntelliJ IDEA', 'idea64.exe', PATH_MARK),
    ],
    // Windows Terminal splits its arguments at `;`, so it is not given the folder's name.
    terminal: [onPath('Windows Terminal', 'wt.exe', '-d', '.'), onPath('Console', 'conhost.exe')],
    file_manager: [onPath('File Explorer', 'explorer.exe', PATH_MARK)],
  },
};
