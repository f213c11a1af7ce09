// Its own module, so that the bundle holds this one function of isomorphic-git and loads it only when needed.
import { mkdirSync, promises, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeObject } from 'isomorphic-git';

// For files this small, the trips through Node's thread pool cost three times the work itself.
const DIRECT = {
  ...promises,
  // The library calls it without a path at each write, to see whether it gives a promise.
  readFile: async (path?: string) => path && promises.readFile(path),
  stat: async (path: string) => statSync(path),
  async writeFile(path: string, content: Uint8Array): Promise<void> {
    mkdirSync(dirname(path), { recursive: true });
    // Git may be reading an object with this id already, and must not find it half written.
    writeFileSync(`${path}.new`, content);
    renameSync(`${path}.new`, path);
  },
};

export async function writeLooseObject(gitdir: string, oid: string, deflated: Buffer): Promise<void> {
  await writeObject({ fs: { promises: DIRECT }, gitdir, format: 'deflated', oid, object: deflated });
}
