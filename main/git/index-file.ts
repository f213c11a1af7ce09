import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, lstatIfPresent } from '../system/files';
import type { BytePath } from './paths';
import { ABSENT, objectOf, type Version } from './tree-diffs';

const LARGEST_SEARCHED = 32 * 2 ** 20;
// Versions 2 and 3 spell out each path. Version 4 shortens it by the one before.
const SPELLED_OUT = /^DIRC\0\0\0[\x02\x03]/; // oxlint-disable-line no-control-regex
const SPARSE_FOLDERS = 'sdir\0\0\0\0';
// An entry ends with its mode, owner, group, size, object id, the path's length and the path.
const MODE_BEFORE_ID = 16;

function hasEntry(index: Buffer, path: BytePath, version: Version): boolean {
  const length = Buffer.from([path.length >> 8, path.length]);
  const at = index.indexOf(
    Buffer.concat([Buffer.from(objectOf(version), 'hex'), length, Buffer.from(`${path}\0`, 'latin1')]),
  );
  return at >= MODE_BEFORE_ID && index.readUInt32BE(at - MODE_BEFORE_ID) === Number.parseInt(version, 8);
}

/** Tells, without starting git, whether an index is sure to have a path as `version`. Where it says no, ask git. */
export function searchIndex(adminDir: string): (path: BytePath, version: Version) => boolean {
  const file = join(adminDir, 'index');
  const stats = lstatIfPresent(file);
  const index = stats?.isFile() && stats.size <= LARGEST_SEARCHED ? readFileSync(file) : undefined;
  if (!index || !SPELLED_OUT.test(index.toString('latin1', 0, 8))) return () => false;
  let isWhole: boolean | undefined;
  return (path, version) => {
    if (version !== ABSENT) return hasEntry(index, path, version);
    isWhole ??=
      !index.includes(SPARSE_FOLDERS) && !listFolder(adminDir).some((name) => name.startsWith('sharedindex.'));
    return isWhole && !index.includes(`${path}\0`, 0, 'latin1');
  };
}
