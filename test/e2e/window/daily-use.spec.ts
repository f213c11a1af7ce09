import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { sandbox } from '../../support/isolate';
import { makeRepo } from '../../support/repo';
import { expect, test } from '../fixtures';
import { details, expectAccessible, rowOf, select, showRepository } from './screens';

/** The environment in which a shell script stands in for a program. */
function withProgram(name: string, script: string) {
  const folder = join(sandbox(), 'bin');
  mkdirSync(folder);
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: folder + delimiter + process.env.PATH };
}

test('the desktop takes a picked folder and a dropped one', async ({ open }) => {
  const [shop, api] = [makeRepo(), makeRepo(undefined, { name: 'api' })];
  const { page, app } = await open('desktop');
  await app!.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, shop.path);
  await page.getByRole('button', { name: 'Add a repository' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('shop');

  const input = await page.context().newCDPSession(page);
  const drag = { x: 400, y: 300, data: { items: [], files: [api.path], dragOperationsMask: 1 } };
  for (const type of ['dragEnter', 'dragOver'] as const) await input.send('Input.dispatchDragEvent', { type, ...drag });
  await expect(page.getByText('Drop a repository')).toBeVisible();
  for (const type of ['dragOver', 'drop'] as const) await input.send('Input.dispatchDragEvent', { type, ...drag });
  await expect(page.getByRole('heading', { level: 1 })).toContainText('api');
});

test('a row shows its holder, its pull request and its size, and opens in the editor', async ({ open }) => {
  const repo = makeRepo();
  const work = repo.worktree('work');
  const headRefOid = work.commit({ 'a.txt': 'a' });
  const statusCheckRollup = [{ state: 'ERROR' }];
  const pull = {
    number: 7,
    title: 'Add a',
    url: 'https://example.invalid/7',
    state: 'OPEN',
    isDraft: false,
    isCrossRepository: false,
    headRefName: 'work',
    headRefOid,
    statusCheckRollup,
  };
  const env = withProgram('gh', `if [ "$4" = open ]; then echo '${JSON.stringify([pull])}'; else echo []; fi`);
  const opened = join(sandbox(), 'opened');
  const settings = { pull_requests: true, editor: ['sh', '-c', `printf %s "$0" > '${opened}'`] };
  const holder = spawn('sleep', ['180'], { cwd: work.path });
  try {
    const { page } = await open('browser', { repositories: [repo], settings, env });
    await showRepository(page);
    await expect(rowOf(page, 'work')).toContainText(/#7.*✕.*sleep/);
    await select(page, 'work');
    await expect(details(page)).toContainText('Checks are failing');
    await expect(details(page)).toContainText(`sleep (pid ${holder.pid})`);
    await expect(details(page)).toContainText(/Disk\d.* kB/);
    await expectAccessible(page);
    await page.keyboard.press('e');
    await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toBe(work.path);
  } finally {
    holder.kill();
  }
});

test('Fetch learns of a landing on the remote', async ({ open }) => {
  const [repo, remote] = [makeRepo(), join(sandbox(), 'remote.git')];
  repo.git('clone', '-q', '--bare', '.', remote);
  repo.git('remote', 'add', 'origin', remote);
  repo.git('push', '-q', '-u', 'origin', 'main');
  repo.worktree('work').commit({ 'a.txt': 'a' });
  // A push would tell newer versions of git at once.
  repo.git('-C', remote, 'fetch', '-q', repo.path, 'work:main');
  const { page } = await open('browser', { repositories: [repo] });
  await showRepository(page);
  await expect(rowOf(page, 'work')).toContainText('pending');
  await expect(page.getByText('Never fetched')).toBeVisible();
  await page.keyboard.press('Shift+F');
  await expect(page.getByText('Fetched just now')).toBeVisible();
  await expect(rowOf(page, 'work')).toContainText('fast-forwarded');
});

test('a remembered reading is marked and allows no change, and its rows stay put as the fresh one comes', async ({
  open,
}) => {
  const repo = makeRepo();
  repo.worktree('login').commit({ 'a.txt': 'a' });
  repo.squash('login');
  await open('browser', { repositories: [repo] });
  const readings = join(process.env.AGENTWT_HOME!, 'cache', 'readings-v1');
  await expect
    .poll(() => existsSync(readings) && readdirSync(readings).some((name) => name.endsWith('.json')))
    .toBe(true);

  const gate = join(sandbox(), 'gate');
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const wait = `while [ ! -e '${gate}' ] && [ -d '${sandbox()}' ]; do sleep 0.1; done`;
  const env = withProgram('git', `case " $* " in *' status '*) ${wait};; esac; exec '${git}' "$@"`);
  const { page } = await open('browser', { env });
  await page.getByRole('navigation').getByRole('button', { name: 'shop' }).click();
  const remove = rowOf(page, 'login').getByRole('button', { name: 'Remove' });
  await expect(page.getByText(/^Remembered/)).toBeVisible();
  await expect(remove).toBeDisabled();
  await expectAccessible(page);
  const place = await remove.boundingBox();

  writeFileSync(gate, '');
  await expect(remove).toBeEnabled();
  await expect(page.getByText(/^Remembered/)).toHaveCount(0);
  expect(await remove.boundingBox()).toEqual(place);
});
