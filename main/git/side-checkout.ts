import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lstatIfPresent } from '../system/files';
import { makeScratchFolder, removeScratchFolder } from '../system/scratch';
import { LOCAL_PREFIX } from './refs';
import type { RepositoryFacts } from './repository';
import { changeGit, type GitPlace, NULL_DEVICE, readGit, valueOf } from './run';

interface SideSetting {
  repo: RepositoryFacts & GitPlace & { name: string };
  branch: string;
  /** As it holds in the checkout that this one stands in for. */
  config: Map<string, string>;
  hooksFolder: string;
  /** The git dir of a checkout whose sparse cone this one takes over. */
  sparseLike?: string;
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

function configOf({ repo, config, hooksFolder, sparseLike }: SideSetting): string[] {
  // These often come from an include that depends on where the repository is.
  const identity = ['name', 'email'].filter((key) => config.has(`user.${key}`));
  return [
    '[include]',
    `path = ${quoted(join(repo.commonDir, 'config'))}`,
    ...(sparseLike ? [`path = ${quoted(join(sparseLike, 'config.worktree'))}`] : ['[core]', 'sparseCheckout = false']),
    '[core]',
    'repositoryFormatVersion = 1',
    'bare = false',
    'fsmonitor = false',
    `hooksPath = ${quoted(hooksFolder)}`,
    '[extensions]',
    `objectFormat = ${repo.objectFormat}`,
    '[lfs]',
    `storage = ${quoted(config.get('lfs.storage') ?? join(repo.commonDir, 'lfs'))}`,
    '[user]',
    ...identity.map((key) => `${key} = ${quoted(config.get(`user.${key}`)!)}`),
  ];
}

/**
 * A throwaway checkout with a repository of its own, which borrows the real one's objects and configuration and has
 * copies of its refs. It is registered nowhere, and a git that runs in it cannot move a real branch.
 */
export class SideCheckout {
  readonly path: string;
  readonly gitDir: string;
  private readonly folder = makeScratchFolder();
  private prepared?: Promise<void>;

  constructor(private readonly setting: SideSetting) {
    this.path = join(this.folder, setting.repo.name.replace(/\.git$/, '') || 'checkout');
    this.gitDir = join(this.path, '.git');
  }

  /** Puts the branch at `head`, and the index and the files at `tree`. Untracked files stay. */
  async show(head: string, tree = head): Promise<void> {
    await (this.prepared ??= this.prepare());
    this.write(LOCAL_PREFIX + this.setting.branch, `${head}\n`);
    this.write('HEAD', `ref: ${LOCAL_PREFIX}${this.setting.branch}\n`);
    await changeGit(this.place, ['read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
  }

  /** Writes a file of its git dir, and returns the file's path. */
  write(name: string, content: string | Buffer): string {
    const file = join(this.gitDir, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  /** The tree of its index. Objects that were made here are copied into the real repository. */
  async exportIndex(known: string): Promise<string> {
    const tree = valueOf(await changeGit(this.place, ['write-tree']));
    if (tree === known) return tree;
    const pack = await changeGit(this.place, ['pack-objects', '--quiet', '--revs', '--local', '--stdout'], {
      input: `${tree}\n`,
    });
    await changeGit(this.setting.repo, ['unpack-objects', '-q'], { input: pack.stdout });
    return tree;
  }

  dispose(): Promise<void> {
    return removeScratchFolder(this.folder);
  }

  private get place(): GitPlace {
    return { cwd: this.path, overrides: [`core.hooksPath=${NULL_DEVICE}`] };
  }

  private async prepare(): Promise<void> {
    const { repo, sparseLike } = this.setting;
    const list = ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes', 'refs/tags'];
    this.write('packed-refs', (await readGit(repo, list)).stdout);
    this.write('config', `${configOf(this.setting).join('\n')}\n`);
    this.write('objects/info/alternates', `${quoted(join(repo.commonDir, 'objects'))}\n`);
    mkdirSync(join(this.gitDir, 'info'));
    symlinkSync(join(repo.commonDir, 'hooks'), join(this.gitDir, 'hooks'), 'junction');
    const copies = ['shallow', 'info/attributes', 'info/exclude'].map((name) => ({ from: repo.commonDir, name }));
    if (sparseLike) copies.push({ from: sparseLike, name: 'info/sparse-checkout' });
    for (const { from, name } of copies) {
      if (lstatIfPresent(join(from, name))) copyFileSync(join(from, name), join(this.gitDir, name));
    }
  }
}
