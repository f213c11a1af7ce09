import * as z from 'zod';

const names = z.array(z.string().min(1));
const command = z.array(z.string());

/** Settings that hold for every repository, and that one repository can override. */
const repositorySettings = z.object({
  landing_branches: names.describe('Branches besides the trunk in which work counts as landed. `*` is a wildcard.'),
  noise: names.describe('Untracked names that do not count as work. A trailing `/` means a folder.'),
  merge_method: z.enum(['merge', 'squash']).describe('How branches land.'),
  queued_branches: names.describe('Branches that an outside merge queue lands on.'),
  setup_command: command.describe('Prepares a new checkout: a program and its arguments.'),
  check_command: command.describe('Must pass on each step of a train: a program and its arguments.'),
  pull_requests: z.boolean().describe('Ask `gh` for pull requests and their checks.'),
});
export type RepositorySettings = z.infer<typeof repositorySettings>;

export const settings = repositorySettings.extend({
  version: z.literal(1),
  repositories: z.array(repositorySettings.partial().extend({ path: z.string() })),
  agent_branch_prefixes: names.describe('Branches that agents make start with one of these.'),
  stranded_after: z
    .string()
    .regex(/^\d+[smhd]$/, 'expected a duration such as 90s, 30m, 12h or 1d')
    .describe('The age at which uncommitted work that nothing holds is abandoned.'),
  claude_profiles: names.describe('Further Claude Code configuration folders.'),
  rebuildable: names.describe('Ignored folders that an archive entry can do without.'),
  sets_root: z.string().describe('Where sets live outside a workspace.'),
  editor: command.describe('Empty: found automatically.'),
  terminal: command.describe('Empty: found automatically.'),
  file_manager: command.describe('Empty: found automatically.'),
  notifications: z.boolean().describe('Notify when an agent starts to wait or a conflict appears.'),
  close_to_tray: z.boolean().describe('Keep running in the tray when the window closes.'),
  start_at_login: z.boolean().describe('Start when you log in.'),
  dismissed: z.array(z.string()).describe('Items of "Needs you" that stay hidden until they change.'),
  view: z.record(z.string(), z.json()).describe('Sort and filters.'),
});
export type Settings = z.infer<typeof settings>;
