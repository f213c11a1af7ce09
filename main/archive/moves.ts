import { mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import { deleteIfEmpty } from '../system/delete-folder';
import { isInside, lstatIfPresent } from '../system/files';

/** A rename that makes the parents and replaces nothing, not even an empty folder. */
export function moveWithoutReplacing(from: string, to: string): void {
  if (lstatIfPresent(to)) throw new AgentwtError('path_taken', `${to} is taken.`, 'Move it out of the way.');
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

/** An empty `a` left by the branch `a/b` would be in the way of a branch `a`. */
export function removeEmptyParents(path: string, container: string): void {
  let parent = dirname(path);
  while (parent !== container && isInside(parent, container) && deleteIfEmpty(parent)) parent = dirname(parent);
}
