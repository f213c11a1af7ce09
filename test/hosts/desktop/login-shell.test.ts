import { homedir } from 'node:os';
import { expect, test, vi } from 'vitest';
import { adoptLoginEnvironment } from '../../../main/hosts/desktop/login-shell';
import { Checkout } from '../../support/repo';

test('a login shell that hangs does not keep the app waiting, and still counts when it answers', async () => {
  const profile = 'while [ -d "$HOME" ] && [ ! -e "$HOME/go" ]; do sleep 0.1; done\nexport FROM_PROFILE=late\n';
  const home = new Checkout(homedir()).write({ '.profile': profile, '.zprofile': profile });
  vi.stubEnv('TERM', 'dumb');
  const path = process.env.PATH;

  await adoptLoginEnvironment();
  expect(process.env.FROM_PROFILE).toBeUndefined();
  home.write({ go: '' });
  await expect.poll(() => process.env.FROM_PROFILE, { timeout: 10_000 }).toBe('late');
  process.env.PATH = path;
});
