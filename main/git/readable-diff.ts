import { join } from 'node:path';
import { messageOf } from '../../shared/errors';
import { withScratchFolder } from '../system/scratch';
import { type GitPlace, readGit } from './run';

const LARGEST_DIFF = 8 << 20;
const PLAIN = ['--patch', '--no-color', '--no-ext-diff', '--no-textconv', '--src-prefix=a/', '--dst-prefix=b/'];

/** The diff is only for reading, so one that is cut short or cannot be made says so and fails nothing. */
async function readPatch(place: GitPlace, args: string[], overrides: string[] = []): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  const onOutput = (chunk: Buffer): void | 'stop' => {
    if (size > LARGEST_DIFF) return 'stop';
    chunks.push(chunk);
    size += chunk.length;
  };
  try {
    await readGit({ ...place, overrides: ['core.bigFileThreshold=8m', ...overrides] }, args, { onOutput });
    if (size > LARGEST_DIFF)
      chunks.push(Buffer.from('\n# The diff is cut short here. The entry itself is complete.\n'));
  } catch (error) {
    chunks.push(Buffer.from(`\n# The diff could not be made: ${messageOf(error)}\n`));
  }
  return Buffer.concat(chunks);
}

/** The commits of `head` that no base has, oldest first, each with its patch. */
export function readCommitPatches(repo: GitPlace, head: string, bases: string[]): Promise<Buffer> {
  const range = [head, ...bases.map((oid) => `^${oid}`), '--'];
  return readPatch(repo, ['log', '--reverse', '--max-count=500', '--format=medium', ...PLAIN, ...range]);
}

/** What is staged, then what is changed on disk. */
export function readUncommittedPatches(checkout: GitPlace, head: string): Promise<Buffer[]> {
  return withScratchFolder((scratch) =>
    Promise.all([
      readPatch(checkout, ['diff-index', '--cached', ...PLAIN, head, '--']),
      readPatch(checkout, ['diff-files', ...PLAIN], [`lfs.storage=${join(scratch, 'lfs')}`]),
    ]),
  );
}
