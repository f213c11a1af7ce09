import { expect, test } from 'vitest';
import { Blobs } from '../../main/git/blobs';
import { call } from '../support/call';
import { setEnv } from '../support/new-git';
import { installProgram } from '../support/programs';
import { makeRepo } from '../support/repo';

test.for([
  ['is started by a wrapper', 'sleep 9; exit 1'],
  ['cannot be ended', 'trap "" TERM; exec sleep 9'],
])('a silent long-lived git that %s is not waited for', { timeout: 7000 }, async ([, script]) => {
  const repo = makeRepo();
  installProgram('git', script);
  setEnv('AGENTWT_GIT_TIMEOUT', '0.5');
  const blobs = new Blobs(() => ({ cwd: repo.path }));
  await expect(blobs.read('HEAD:README.md')).rejects.toMatchObject({ code: 'git_failed' });
  await blobs.close();
});

test('a file in place of the folder is named', async () => {
  const path = `${makeRepo().path}/README.md`;
  await expect(call({ path }, 'status')).rejects.toMatchObject({
    code: 'not_found',
    message: expect.stringContaining(path),
  });
});
