import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { remembered } from '../system/batch';
import { makeScratchFolder, removeScratchFolder } from '../system/scratch';
import type { RepositoryFacts } from './repository';
import { type GitPlace, NULL_DEVICE } from './run';

const NEUTRAL_ENV = {
  GIT_CONFIG_GLOBAL: NULL_DEVICE,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_COUNT: '0',
  GIT_ATTR_NOSYSTEM: '1',
};

export interface SyntheticCommit {
  tree: string;
  parents: string[];
  /** Seconds since the epoch. Git finds merge bases fastest when no commit is older than its parents. */
  time: number;
}

/**
 * A throwaway repository that borrows the real one's objects and none of its configuration or attributes.
 * Simulations write here, and no merge driver can turn a conflict into a false proof. It is made at first use.
 */
export class ScratchStore {
  private made?: string;
  private readonly written = new Map<string, Promise<void>>();
  private readonly ended = new AbortController();

  constructor(private readonly repo: RepositoryFacts & GitPlace) {
    repo.signal?.addEventListener('abort', this.end);
  }

  get folder(): string {
    this.ended.signal.throwIfAborted();
    return (this.made ??= this.create());
  }

  get place(): GitPlace {
    const { folder } = this;
    return { cwd: folder, env: { ...NEUTRAL_ENV, GIT_DIR: folder }, signal: this.ended.signal };
  }

  /** The same input gives the same id, so results can be cached by it. */
  async writeCommit({ tree, parents, time }: SyntheticCommit): Promise<string> {
    const signature = `Agentwt <agentwt@localhost> ${time} +0000`;
    const ancestry = parents.map((parent) => `parent ${parent}\n`).join('');
    const body = `tree ${tree}\n${ancestry}author ${signature}\ncommitter ${signature}\n\nSimulation\n`;
    const object = `commit ${body.length}\0${body}`;
    // Node's own hash and zlib cost a tenth of the web streams that isomorphic-git would use, and know SHA-256.
    const oid = createHash(this.repo.objectFormat).update(object).digest('hex');
    await remembered(this.written, oid, async () => {
      const { writeObject } = await import('./write-object');
      const deflated = deflateSync(object, { level: 0, memLevel: 1 });
      await writeObject({ fs, gitdir: this.folder, format: 'deflated', oid, object: deflated });
    });
    return oid;
  }

  /** Ends any git that still works in it, and deletes it. */
  async dispose(): Promise<void> {
    this.repo.signal?.removeEventListener('abort', this.end);
    this.end();
    if (this.made) await removeScratchFolder(this.made);
  }

  private readonly end = (): void => this.ended.abort(this.repo.signal?.reason);

  private create(): string {
    const { commonDir, objectFormat, shallow } = this.repo;
    const folder = makeScratchFolder();
    fs.mkdirSync(join(folder, 'objects', 'info'), { recursive: true });
    fs.mkdirSync(join(folder, 'refs'));
    const files = {
      HEAD: 'ref: refs/heads/none',
      config: [
        '[core]',
        'repositoryFormatVersion = 1',
        'bare = true',
        `attributesFile = ${NULL_DEVICE}`,
        'looseCompression = 0',
        'fsync = none',
        '[extensions]',
        `objectFormat = ${objectFormat}`,
      ].join('\n'),
      'objects/info/alternates': `"${join(commonDir, 'objects').replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`,
    };
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(folder, name), `${text}\n`);
    if (shallow) fs.copyFileSync(join(commonDir, 'shallow'), join(folder, 'shallow'));
    return folder;
  }
}
