// The small readers of git's output and files: what real git was given comes back as it was.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listCommits } from '../../main/git/ancestry';
import { MergeAttributes } from '../../main/git/attributes';
import { readStagedAgainst } from '../../main/git/branch-moves';
import {
  addBranchReflog,
  createBranch,
  readBranchHead,
  readBranchReflog,
  readBranchSettings,
} from '../../main/git/branch-state';
import { readChangedLines } from '../../main/git/changed-lines';
import { readCheckedOut, readIndexEntries } from '../../main/git/checkout-state';
import { readFileValues, readRepositoryPath } from '../../main/git/config-values';
import { remotesOf } from '../../main/git/fetch';
import { branchAt, gitDirAt, registeredFolderOf } from '../../main/git/git-dirs';
import { readHiddenEdits } from '../../main/git/hidden-edits';
import { readIgnored } from '../../main/git/ignored-list';
import { searchIndex } from '../../main/git/index-file';
import { readFlaggedPaths } from '../../main/git/index-flags';
import { readStatusOfFiles, readVersions } from '../../main/git/named-files';
import { keepExisting } from '../../main/git/packs';
import { displayPath, toBytePath } from '../../main/git/paths';
import { readPointer } from '../../main/git/pointers';
import { readReflogs } from '../../main/git/reflogs';
import { readHeadBranch, readReachableBranches, readRefs } from '../../main/git/refs';
import { readRepositoryFacts } from '../../main/git/repository';
import { readUntracked } from '../../main/git/status';
import { keepIgnored, listUntrackedRoots } from '../../main/git/untracked';
import { readRegistrations } from '../../main/git/worktree-list';
import { readPolicy } from '../../main/landing/policy';
import { beginningOf } from '../../main/verdicts/origin';
import { sandbox } from '../support/isolate';
import { selectNewGit } from '../support/new-git';
import { makeRepo } from '../support/repo';
import { madeOf, oddText, runs } from './fuzz';

const names = fc.uniqueArray(oddText, { minLength: 3, maxLength: 12 });
const shown = (entries) => entries.map((entry) => displayPath(entry.path ?? entry)).sort();
const sorted = (all: string[]) => [...all].sort();
const fuzz = (amount: number, ...property) => fc.assert(fc.asyncProperty(...property), runs(amount));

function emptied(repo) {
  for (const name of readdirSync(repo.path)) if (name !== '.git') rmSync(join(repo.path, name), { recursive: true });
  return repo.write({ '.git/index': null, '.git/info': null });
}

test('any name is listed as untracked, ignored, staged, flagged and secretly edited', async () => {
  const repo = makeRepo({});
  const place = { cwd: repo.path };
  await fuzz(3, names, async (all) => {
    const paths = all.map(toBytePath);
    emptied(repo).write(Object.fromEntries(all.map((name) => [name, name])));
    const untracked = [readUntracked(place), listUntrackedRoots(place), readStatusOfFiles(place, paths)];
    for (const listed of await Promise.all(untracked)) expect(shown(listed)).toEqual(sorted(all));
    repo.write({ '.git/info/exclude': '*\n', '.git/info/attributes': '* merge=odd\n' });
    expect([sorted(await readIgnored(place)), await keepIgnored(place, paths)]).toEqual([sorted(all), paths]);
    const attributes = new MergeAttributes(place);
    expect(await Promise.all(paths.map((path) => attributes.of(path)))).toEqual(all.map(() => 'odd'));
    await attributes.close();

    const [assumed, skipped] = all;
    repo.git('add', '-f', '.');
    repo.git('update-index', '--assume-unchanged', '--', assumed);
    repo.git('update-index', '--skip-worktree', '--', skipped);
    repo.write({ [assumed]: 'edited' });
    const [entries, flagged] = [await readIndexEntries(place), await readFlaggedPaths(place)];
    expect([entries, await readStagedAgainst(place, 'HEAD')].map(shown)).toEqual([sorted(all), sorted(all)]);
    expect(shown(entries.filter(({ overlooked }) => overlooked))).toEqual(sorted([assumed, skipped]));
    expect(shown(flagged.filter(({ assumeUnchanged }) => assumeUnchanged))).toEqual([assumed]);
    expect(shown(flagged.filter(({ skipWorktree }) => skipWorktree))).toEqual([skipped]);
    expect(shown(await readHiddenEdits(place))).toEqual([assumed]);
  });
});

test.for(['sha1', 'sha256'])("a tree and an index give each file's version, and no other, with %s", async (format) => {
  const repo = makeRepo({}, { init: [`--object-format=${format}`] });
  await fuzz(3, names, oddText, async ([gone, runnable, ...rest], folder) => {
    const [absent, ...all] = [gone, runnable, ...rest].map((name, i) => (i % 2 ? `d${folder}/${name}` : name));
    emptied(repo).write(Object.fromEntries(all.map((name) => [name, name])));
    chmodSync(join(repo.path, all[0]), 0o755);
    const head = repo.commit({}, 'Files');
    const listed = repo.git('ls-files', '--stage', '-z').split('\0').slice(0, -1);
    const expected = new Map(listed.map((line) => /^(\S+ \S+) 0\t(.*)$/s.exec(line)).map(([, id, at]) => [at, id]));
    const versions = (await readVersions({ cwd: repo.path }, [head], [absent, ...all].map(toBytePath))).get(head);
    expect([...versions.values()]).toEqual(['', ...all.map((name) => expected.get(name))]);

    const isIndexed = searchIndex(join(repo.path, '.git'));
    for (const [path, own] of [...versions].slice(1)) {
      const claims = [...versions.values(), own.replace('755', '644').replace(/^100644/, '120000')];
      expect(claims.filter((version) => isIndexed(path, version))).toEqual([own]);
    }
    repo.git('update-index', '--force-remove', '--', all[1]);
    const status = await readStatusOfFiles({ cwd: repo.path }, all.map(toBytePath));
    expect(shown(status.filter(({ staged, dropped }) => staged && dropped))).toEqual([all[1]]);
  });
});

test('any value of the configuration comes back, under any branch and remote', async () => {
  const repo = makeRepo();
  const [place, file] = [{ cwd: repo.path }, join(repo.path, '.git/config')];
  const section = madeOf('a', 'B', '.', '"', '\\', ' ', '=', ']', '€', '\u2028');
  await fuzz(4, section, oddText, oddText, async (name, first, last) => {
    repo.write({ '.git/config': '' });
    for (const value of [first, last]) repo.git('config', '--add', '--', `branch.${name}.description`, value);
    for (const key of ['core.hooksPath', `remote.${name}.url`]) repo.git('config', '--', key, last);
    const facts = await readRepositoryFacts(place);
    expect([facts.config.get(`branch.${name}.description`), remotesOf(facts.config)]).toEqual([last, [name]]);
    expect(await readBranchSettings({ ...facts, ...place }, name)).toEqual([
      ['description', first],
      ['description', last],
    ]);
    expect(await readFileValues(file, `branch.${name}.description`)).toEqual([first, last]);
    expect(await readPointer('core.hooksPath', file)).toBe(last);
    if (!last.startsWith(':')) expect((await readRepositoryPath(place, 'core.hooksPath')).value).toBe(last);
  });
});

test('a switch is on when git says so', async () => {
  const repo = makeRepo();
  const spelled = fc.oneof(
    madeOf('0', '1', '7', '-', '0x', 'a', 'k'),
    fc.constantFrom('Yes', 'ON', 'off', 'False', ''),
  );
  await fuzz(12, spelled, async (value) => {
    repo.git('config', '--', 'commit.gpgSign', value);
    const expected = repo.tryGit('config', '--type=bool', 'commit.gpgSign');
    if (expected) expect(`${(await readPolicy({ place: { cwd: repo.path }, branch: 'main' })).sign}`).toBe(expected);
  });
});

test('any branch, at any path, is named alike by every reader', async () => {
  const repo = makeRepo();
  const head = repo.head();
  const name = madeOf('a', '@', '}', '"', "'", '%00', '(', '€', '\u00a0', '\u2028', '\u0085', 'x/y', 'refs/heads/z');
  let made = 0;
  await fuzz(4, name, oddText, async (part, folder) => {
    const branch = `${made++}${part}`;
    const { path } = repo.worktree(branch, { path: join(sandbox(), `${made}${folder}x`) });
    repo.git('branch', '-q', '--track', `${made}-child`, `refs/heads/${branch}`);
    const [place, adminDir, child] = [{ cwd: path }, gitDirAt(path), `refs/heads/${made}-child`];
    expect([await branchAt(adminDir), await readHeadBranch(place), registeredFolderOf(adminDir)]).toEqual([
      branch,
      branch,
      path,
    ]);
    expect([await readCheckedOut(place), await readBranchHead(place, branch)]).toEqual([{ head, branch }, head]);
    expect(await readRegistrations(place)).toContainEqual({ path, head, branch });
    expect(await readReachableBranches(place, head)).toContain(`refs/heads/${branch}`);
    const { upstream } = (await readRefs(place)).refs.find(({ ref }) => ref === child);
    expect(upstream).toEqual({ name: branch, ahead: 0, behind: 0, gone: false });
    expect(beginningOf((await readReflogs(place, [child])).get(child)).named).toBe(`refs/heads/${branch}`);
    repo.git('worktree', 'remove', path);
  });
});

test("any commit's message and author come back, and a missing object is told apart", async () => {
  const repo = makeRepo();
  const place = { cwd: repo.path };
  await fuzz(4, oddText, madeOf('a', ' b', '€', '%x00', '\u2028'), async (text, person) => {
    const [parent, message] = [repo.head(), `x${text}`];
    const env = { ...process.env, GIT_AUTHOR_NAME: `a${person}` };
    const args = ['commit-tree', '-p', parent, 'HEAD^{tree}'];
    const oid = execFileSync('git', args, { cwd: repo.path, env, input: message, encoding: 'utf8' }).trim();
    expect(await listCommits(place, oid, [parent])).toMatchObject([
      { oid, parents: [parent], message, author: { name: `a${person}` } },
    ]);
    expect(await keepExisting(place, [parent, '1'.repeat(40), oid])).toEqual([parent, oid]);
  });
});

test('the changed lines are those that changed, whatever they hold', async () => {
  const original = Array.from({ length: 12 }, (_, i) => `line ${i + 1}`);
  const repo = makeRepo({ a: `${original.join('\n')}\n` });
  const [start, content] = [repo.head(), madeOf('@@ -1 +99,9 @@', '\r', '+', '\\ No newline', '\u2028', ' ')];
  await fuzz(6, fc.array(fc.option(content, { freq: 2 }), { minLength: 12, maxLength: 12 }), async (edits) => {
    const head = repo.commit({ a: `${original.map((line, i) => edits[i] ?? line).join('\n')}\n` });
    const ranges = await readChangedLines({ cwd: repo.path }, toBytePath('a'), start, head);
    const isListed = (line: number) => ranges.some((range) => range.start <= line && line <= range.end);
    expect(edits.map((_, i) => isListed(i + 1))).toEqual(edits.map((edit) => edit !== null));
    expect(ranges.filter(({ end }) => end > 12)).toEqual([]);
  });
});

test('a reflog in a reftable is replayed with any name and message', async (context) => {
  selectNewGit(context);
  const repo = makeRepo(undefined, { init: ['--ref-format=reftable'] });
  repo.commit({ a: '' });
  const place = { ...(await readRepositoryFacts({ cwd: repo.path })), cwd: repo.path };
  let made = 0;
  await fuzz(3, oddText, madeOf('a', ' b', '€', '{1}', '\u2028'), async (message, person) => {
    const [from, to] = [`from-${++made}`, `to-${made}`];
    repo.git('-c', `user.name=a${person}`, 'update-ref', '-m', `x${message}`, `refs/heads/${from}`, 'HEAD');
    const archived = await readBranchReflog(place, from);
    await createBranch(place, to, repo.head('HEAD^'));
    await addBranchReflog(place, to, repo.head(), archived);
    const logOf = (name) => repo.git('log', '-g', '--format=%gn %gs.', name);
    expect(logOf(to)).toContain(logOf(from));
  });
});
