import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { identityEnv, type NewCommit } from '../git/committing';
import { mayHaveHook, runHook } from '../git/hooks';
import { type BytePath, isFreePath, pathOnDisk } from '../git/paths';
import { SideCheckout } from '../git/side-checkout';
import { listUntrackedRoots } from '../git/untracked';
import type { Destination } from './destination';
import type { Policy } from './policy';
import type { Work } from './recipe';

const QUOTED_LINES = 12;

/** As `git merge`, `git merge --squash` with `git commit`, and `git cherry-pick` run them. */
const HOOKS: Record<Work['method'], { names: string[]; source: string; file: string }> = {
  merge: { names: ['pre-merge-commit', 'prepare-commit-msg', 'commit-msg'], source: 'merge', file: 'MERGE_MSG' },
  squash: { names: ['pre-commit', 'prepare-commit-msg', 'commit-msg'], source: 'squash', file: 'COMMIT_EDITMSG' },
  pick: { names: ['prepare-commit-msg'], source: 'message', file: 'COMMIT_EDITMSG' },
};

/** A folder is made anew and filled with links, so that an ignore rule such as `node_modules/` still matches it. */
async function linkUntracked(source: string, side: string): Promise<void> {
  const entriesOf = (root: BytePath): BytePath[] =>
    root.endsWith('/')
      ? readdirSync(pathOnDisk(source, root), 'latin1').map((name) => (root + name) as BytePath)
      : [root];
  for (const path of (await listUntrackedRoots({ cwd: source })).flatMap(entriesOf)) {
    if (posix.basename(path) === '.git' || !isFreePath(side, path)) continue;
    mkdirSync(pathOnDisk(side, posix.dirname(path) as BytePath), { recursive: true });
    symlinkSync(pathOnDisk(source, path), pathOnDisk(side, path));
  }
}

function tidy(message: string): string {
  const text = message
    .replace(/[ \t\r]+$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+|\n+$/g, '');
  if (text) return `${text}\n`;
  throw new AgentwtError('hook_refused', 'A hook left the commit message empty.', 'Nothing was changed.');
}

/**
 * Runs the hooks that may stop a commit, in a side checkout: there they see the merged index and files, and the
 * destination's untracked files, such as installed tools. A hook that says no leaves the destination untouched.
 */
export class CommitHooks {
  private side?: SideCheckout;

  constructor(
    private readonly destination: Destination,
    private readonly policy: Policy,
    private readonly show: (output: string) => void,
  ) {}

  /** The commit as the hooks leave it. */
  async review(commit: NewCommit, method: Work['method']): Promise<NewCommit> {
    const { names, source, file } = HOOKS[method];
    const present = names.filter((name) => mayHaveHook(this.policy.config, this.policy.hooksFolder, name));
    if (present.length === 0) return commit;
    const side = await this.open(commit);
    const [, merged] = commit.parents;
    if (merged) side.write('MERGE_HEAD', `${merged}\n`);
    else rmSync(join(side.gitDir, 'MERGE_HEAD'), { force: true });
    const messageFile = side.write(file, commit.message);
    const args: Record<string, string[]> = { 'prepare-commit-msg': [messageFile, source], 'commit-msg': [messageFile] };
    const env = { GIT_INDEX_FILE: join(side.gitDir, 'index'), PWD: side.path, ...identityEnv('AUTHOR', commit.author) };

    for (const name of present) {
      const { ok, output } = await runHook({ cwd: side.path, env }, name, args[name]);
      this.show(output);
      if (ok) continue;
      const said = output.trim().split('\n').slice(-QUOTED_LINES).join('\n');
      throw new AgentwtError(
        'hook_refused',
        `The ${name} hook said no${said ? `: ${said}\n` : '.'}`,
        'Nothing was changed.',
      );
    }
    const message = readFileSync(messageFile, 'utf8');
    return {
      ...commit,
      message: message === commit.message ? message : tidy(message),
      // Only `git commit` takes what a hook stages.
      tree: method === 'squash' ? await side.exportIndex(commit.tree) : commit.tree,
    };
  }

  async dispose(): Promise<void> {
    await this.side?.dispose();
  }

  private async open({ parents, tree }: NewCommit): Promise<SideCheckout> {
    const { inventory, branch, checkout, place } = this.destination;
    const isNew = !this.side;
    this.side ??= new SideCheckout({ ...this.policy, repo: inventory.repo, branch, sparseLike: checkout?.adminDir });
    await this.side.show(parents[0]!, tree);
    if (isNew && place.cwd !== inventory.repo.commonDir) await linkUntracked(place.cwd, this.side.path);
    return this.side;
  }
}
