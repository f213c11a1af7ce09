import { configArguments } from './run';

// Naming the git dir keeps git from answering for an enclosing checkout when a `.git` file has just vanished.
export const OWN_GIT_DIR = ['--git-dir=.git', '--work-tree=.'];
/** Keeps a command line short, and one slow checkout from holding up many. */
export const MOST_CHECKOUTS_AT_ONCE = 32;

/** Arguments that run a command in each checkout from one process of ours: git starts a child much faster than Node. */
export function inEachCheckout(checkouts: readonly string[], command: string[]): string[] {
  if (checkouts.length === 1) return ['-C', checkouts[0]!, ...OWN_GIT_DIR, ...command];
  // With the cores already shared between checkouts, git's own threads only add work.
  const config = ['core.preloadIndex=false', ...checkouts.map((checkout) => `agentwt.checkout=${checkout}`)];
  return [...configArguments(config), 'for-each-repo', '--config=agentwt.checkout', '--', ...OWN_GIT_DIR, ...command];
}
