import { type BytePath, pathList } from './paths';
import { LOCAL_PREFIX } from './refs';
import { changeGit, type GitPlace, NULL_DEVICE, readGit, recordsOf } from './run';

function withoutHooks(checkout: GitPlace): GitPlace {
  return { ...checkout, overrides: ['core.fsmonitor=false', `core.hooksPath=${NULL_DEVICE}`] };
}

/** Moves a checkout and its branch forward, whatever the configuration says. Returns what its hooks printed. */
export async function fastForward(checkout: string, branch: string, to: string, reason: string): Promise<string> {
  const place = {
    cwd: checkout,
    env: { GIT_REFLOG_ACTION: reason, AGENTWT_NO_OPTIONS: '' },
    // The strategy `ours` drops the content even of a fast-forward.
    overrides: ['pull.twohead=ort', 'maintenance.auto=false'],
  };
  // Unlike `-c`, this form can name a branch that has a `=` in it.
  const noOptions = `--config-env=branch.${branch}.mergeOptions=AGENTWT_NO_OPTIONS`;
  const flags = ['--quiet', '--ff-only', '--no-overwrite-ignore', '--no-autostash', '--no-verify-signatures'];
  return (await changeGit(place, [noOptions, 'merge', ...flags, to])).stderr;
}

/** Compare and swap. */
export async function swapBranch(
  place: GitPlace,
  branch: string,
  { before, after }: { before: string; after: string },
  reason: string,
): Promise<void> {
  await changeGit(place, ['update-ref', '-m', reason, LOCAL_PREFIX + branch, after, before]);
}

/** Takes the index and the files from one commit to another. It refuses to touch an edit, but not an ignored file. */
export async function switchFiles(checkout: string, from: string, to: string): Promise<void> {
  const place = withoutHooks({ cwd: checkout });
  await changeGit(place, ['update-index', '-q', '--refresh'], { accept: [0, 1] });
  await changeGit(place, ['read-tree', '-m', '-u', '--no-recurse-submodules', from, to]);
}

/** Writes these files anew from the index. */
export async function rewriteFiles(checkout: string, paths: BytePath[]): Promise<void> {
  const args = ['checkout-index', '--force', '--index', '-z', '--stdin'];
  if (paths.length > 0) await changeGit(withoutHooks({ cwd: checkout }), args, { input: pathList(paths) });
}

/** The paths of the index that differ from `commit`. */
export async function readStagedAgainst(checkout: GitPlace, commit: string): Promise<BytePath[]> {
  const query = ['diff-index', '--cached', '--name-only', '--no-renames', '--ignore-submodules=none', '-z'];
  return recordsOf(await readGit(checkout, [...query, commit, '--']), '\0', 'latin1') as BytePath[];
}
