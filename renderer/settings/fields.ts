import type { RepositorySettings, Settings } from '../../shared/settings';

export type SettingName = keyof Settings;

/** These are edited elsewhere in the window. */
const NOT_ON_THE_PAGE: string[] = ['version', 'repositories', 'dismissed', 'view'];

/** A setting that is not named here appears under "Other". */
const GROUPS: Record<string, SettingName[]> = {
  Judging: ['landing_branches', 'noise', 'pull_requests'],
  Landing: ['merge_method', 'queued_branches', 'setup_command', 'check_command'],
  Agents: ['agent_branch_prefixes', 'stranded_after', 'claude_profiles'],
  Folders: ['rebuildable', 'sets_root'],
  'Open with': ['editor', 'terminal', 'file_manager'],
  Desktop: ['notifications', 'close_to_tray', 'start_at_login'],
};

export function groupsOf(names: SettingName[]): [string, SettingName[]][] {
  const placed = [...Object.values(GROUPS).flat(), ...NOT_ON_THE_PAGE];
  return Object.entries({ ...GROUPS, Other: names.filter((name) => !placed.includes(name)) })
    .map(([title, members]): [string, SettingName[]] => [title, members.filter((name) => names.includes(name))])
    .filter(([, members]) => members.length > 0);
}

/** The change that sets one setting, for everything or for one repository. Without a value, an override is dropped. */
export function changeOf(current: Settings, name: SettingName, value: unknown, repo?: string): Partial<Settings> {
  if (repo === undefined) return { [name]: value };
  const repositories = current.repositories.map((entry) => (entry.path === repo ? { ...entry, [name]: value } : entry));
  return { repositories };
}

export function overrideOf({ repositories }: Settings, name: SettingName, repo: string): unknown {
  return repositories.find(({ path }) => path === repo)?.[name as keyof RepositorySettings];
}
