import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlessMissing } from '../system/files';
import { LOCAL_PREFIX } from './refs';
import type { RepositoryFacts } from './repository';
import { changeGit, type GitPlace, readGit, recordsOf } from './run';

type Repo = RepositoryFacts & GitPlace;
/** A key below `branch.NAME.`, and its value. */
type BranchSetting = [key: string, value: string];

const RESTORED = 'agentwt: restored from the archive';

export function usesReftable({ config }: RepositoryFacts): boolean {
  return config.get('extensions.refstorage') === 'reftable';
}

function reflogFile({ commonDir }: Repo, name: string): string {
  return join(commonDir, 'logs', LOCAL_PREFIX, name);
}

export async function readBranchHead(repo: GitPlace, name: string): Promise<string | undefined> {
  const args = ['for-each-ref', '--format=%(refname) %(objectname)', LOCAL_PREFIX + name];
  const lines = recordsOf(await readGit(repo, args), '\n');
  return lines.find((line) => line.startsWith(`${LOCAL_PREFIX}${name} `))?.split(' ')[1];
}

/** In the format of git's reflog files, one character for each byte. Git's own listing omits entries, so files come first. */
export async function readBranchReflog(repo: Repo, name: string): Promise<string> {
  if (!usesReftable(repo)) return unlessMissing(() => readFileSync(reflogFile(repo, name), 'latin1')) ?? '';
  const args = [
    'log',
    '--walk-reflogs',
    '--date=raw',
    '--format=%H%x00%gn <%ge>%x00%gd%x00%gs',
    LOCAL_PREFIX + name,
    '--',
  ];
  let before: string | undefined;
  return recordsOf(await readGit(repo, args), '\n', 'latin1')
    .reverse()
    .map((record) => {
      const [oid = '', person, selector = '', message] = record.split('\0');
      const line = `${before ?? '0'.repeat(oid.length)} ${oid} ${person} ${/\{(.*)\}$/.exec(selector)?.[1]}\t${message}\n`;
      before = oid;
      return line;
    })
    .join('');
}

export async function readBranchSettings(repo: Repo, name: string): Promise<BranchSetting[]> {
  const prefix = `branch.${name}.`;
  const isOwn = (key: string): boolean => key.startsWith(prefix) && !key.includes('.', prefix.length);
  if (![...repo.config.keys()].some(isOwn)) return [];
  return recordsOf(await readGit(repo, ['config', '--local', '--list', '-z'])).flatMap((record): BranchSetting[] => {
    const [key = '', ...value] = record.split('\n');
    return isOwn(key) ? [[key.slice(prefix.length), value.length > 0 ? value.join('\n') : 'true']] : [];
  });
}

/** Deletes a local branch only if it still has `head`. The caller makes sure that no worktree has it checked out. */
export async function deleteBranch(repo: GitPlace, name: string, head: string): Promise<void> {
  await changeGit(repo, ['update-ref', '--no-deref', '-d', LOCAL_PREFIX + name, head]);
}

export async function deleteBranchSettings(repo: GitPlace, name: string): Promise<void> {
  // Git gives 128 when the section is gone already.
  await changeGit(repo, ['config', '--local', '--remove-section', `branch.${name}`], { accept: [0, 128] });
}

/** Fails if the branch exists. */
export async function createBranch(repo: GitPlace, name: string, head: string): Promise<void> {
  await changeGit(repo, ['update-ref', '-m', RESTORED, LOCAL_PREFIX + name, head, '']);
}

/** Adds the settings that the branch does not have. */
export async function addBranchSettings(repo: Repo, name: string, settings: BranchSetting[]): Promise<void> {
  const present = await readBranchSettings(repo, name);
  const archivedOnly = present.every((own) => settings.some((setting) => String(setting) === String(own)));
  for (const [key, value] of settings) {
    if (present.some((own) => own[0] === key && (own[1] === value || !archivedOnly))) continue;
    await changeGit(repo, ['config', '--local', '--add', `branch.${name}.${key}`, value]);
  }
}

/** Puts an archived reflog back, before whatever the branch has logged since. It leaves the branch at `head`. */
export async function addBranchReflog(repo: Repo, name: string, head: string, archived: string): Promise<void> {
  const linesOf = (text: string): string[] => text.split('\n').filter(Boolean);
  const current = linesOf(await readBranchReflog(repo, name));
  const known = new Set(current);
  const missing = linesOf(archived).filter((line) => !known.has(line));
  if (missing.length === 0) return;
  if (usesReftable(repo)) return replayReflog(repo, name, head, missing);
  const since = current.filter((line) => !line.endsWith(`\t${RESTORED}`));
  const [file, draft] = [reflogFile(repo, name), `${reflogFile(repo, name)}.lock`];
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, `${[...missing, ...since].join('\n')}\n`, 'latin1');
  renameSync(draft, file);
}

/** Reftable has no file to put back. Moving the branch through its old positions writes the log again. */
async function replayReflog(repo: Repo, name: string, head: string, lines: string[]): Promise<void> {
  const ref = LOCAL_PREFIX + name;
  const move = async (oid: string, message: string, env = {}): Promise<void> => {
    const place = { ...repo, env: { ...repo.env, ...env } };
    await changeGit(place, ['update-ref', '--create-reflog', '-m', message || RESTORED, ref, oid]);
  };
  try {
    for (const line of lines) {
      const [, oid, person, email, date, message] =
        /^\w+ (\w+) (.*) <(.*)> (\d+ \S+)\t(.*)$/s.exec(Buffer.from(line, 'latin1').toString()) ?? [];
      await move(oid!, message!, { GIT_COMMITTER_NAME: person, GIT_COMMITTER_EMAIL: email, GIT_COMMITTER_DATE: date });
    }
  } finally {
    await move(head, RESTORED);
  }
}

/** Points a worktree's HEAD at another branch, without touching its files or its index. */
export async function pointHeadAt(adminDir: GitPlace, name: string): Promise<void> {
  await changeGit(adminDir, ['symbolic-ref', 'HEAD', LOCAL_PREFIX + name]);
}
