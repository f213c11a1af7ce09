import { changeGit, NULL_DEVICE } from './run';

interface Author {
  name: string;
  email: string;
  time: Date;
}

/** Runs one step of building a repository of our own, out of reach of the user's configuration, hooks and templates. */
export async function runScripted(cwd: string, args: string[], author: Author, signal?: AbortSignal): Promise<void> {
  const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, author.name],
    [`GIT_${role}_EMAIL`, author.email],
    [`GIT_${role}_DATE`, author.time.toUTCString()],
  ]);
  const env = {
    ...Object.fromEntries(identity),
    GIT_CONFIG_GLOBAL: NULL_DEVICE,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_COUNT: '0',
    GIT_TEMPLATE_DIR: '',
  };
  const overrides = [
    `core.excludesFile=${NULL_DEVICE}`,
    `core.attributesFile=${NULL_DEVICE}`,
    'core.fsync=none',
    'maintenance.auto=false',
  ];
  await changeGit({ cwd, env, overrides, signal }, args);
}
