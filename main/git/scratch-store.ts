import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { remembered } from '../system/remembered';
import type { RepositoryFacts } from './repository';
import { type GitPlace, NULL_DEVICE } from './run';
import { makeStoreFolder, removeStoreFolder } from './store-folder';

const NEUTRAL_ENV = {
  GIT_CONFIG_GLOBAL: NULL_DEVICE,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_COUNT: '0',
  GIT_ATTR_NOSYSTEM: '1',
};

type ObjectType = 'blob' | 'tree' | 'commit';

export interface SyntheticCommit {
  tree: string;
  parents: string[];
  /** Seconds since the epoch. Git finds merge bases fastest when no commit is older than its parents. */
  time: number;
}

function serialize({ tree, parents, time }: SyntheticCommit): Buffer {
  const signature = `Agentwt <agentwt@localhost> ${time} +0000`;
  const ancestry = parents.map((parent) => `parent ${parent}\n`).join('');
  return Buffer.from(`tree ${tree}\n${ancestry}author ${signature}\ncommitter ${signature}\n\nSimulation\n`);
}

function headerOf(type: ObjectType, content: Buffer): Buffer {
  return Buffer.from(`${type} ${content.length}\0`);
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
    // Every git process at work here listens to it.
    setMaxListeners(0, this.ended.signal);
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

  /** The id that a commit has or would have, by which results are cached. */
  idOf(commit: SyntheticCommit): string {
    return this.idOfObject('commit', serialize(commit));
  }

  // Node's own hash and zlib cost a tenth of the web streams that isomorphic-git would use, and know SHA-256.
  idOfObject(type: ObjectType, content: Buffer): string {
    return createHash(this.repo.objectFormat).update(headerOf(type, content)).update(content).digest('hex');
  }

  writeCommit(commit: SyntheticCommit): Promise<string> {
    return this.writeObject('commit', serialize(commit));
  }

  async writeObject(type: ObjectType, content: Buffer): Promise<string> {
    const oid = this.idOfObject(type, content);
    await remembered(this.written, oid, async () => {
      const { writeLooseObject } = await import('./write-object');
      const object = Buffer.concat([headerOf(type, content), content]);
      await writeLooseObject(this.folder, oid, deflateSync(object, { level: 0, memLevel: 1 }));
    });
    return oid;
  }

  /** Ends any git that still works in it, and deletes it. */
  dispose(): void {
    this.repo.signal?.removeEventListener('abort', this.end);
    this.end();
    if (this.made) removeStoreFolder(this.made);
  }

  private readonly end = (): void => this.ended.abort(this.repo.signal?.reason);

  private create(): string {
    const { commonDir, objectFormat, shallow } = this.repo;
    const folder = makeStoreFolder();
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
        'createObject = rename',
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
