import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { ProcedureName } from '../../shared/procedures';
import { sandbox } from '../support/isolate';
import { operate, refusalCodes } from '../support/operate';
import { Checkout, describeFolder, type Files, lines, makeRepo } from '../support/repo';

/** `main` and the worktree `cart` have each moved on, unless `diverge` is false. */
export function shop(work: Files = { 'cart.ts': 'cart\n' }, { diverge = true, init = [] as string[] } = {}) {
  const repo = makeRepo({ 'price.ts': lines(), '.gitignore': '.env\nbuild/\nnode_modules/\n' }, { init });
  const cart = repo.worktree('cart');
  cart.write(work).git('add', '-Af');
  cart.git('commit', '-qm', 'Add the cart');
  if (diverge) repo.commit({ 'tax.ts': 'tax\n' });
  return { repo, cart };
}

export function hook(repo: Checkout, name: string, script: string) {
  mkdirSync(join(repo.path, '.git/hooks'), { recursive: true });
  writeFileSync(join(repo.path, '.git/hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** Gives `main` an upstream, and returns a second clone of that. */
export function withUpstream(repo: Checkout) {
  const [origin, other] = [join(sandbox(), 'origin.git'), join(sandbox(), 'other')];
  repo.git('init', '-q', '--bare', '-b', 'main', origin);
  repo.git('remote', 'add', 'origin', origin);
  repo.git('push', '-qu', 'origin', 'main');
  repo.git('clone', '-q', origin, other);
  return new Checkout(other);
}

/** Leaves `main` one commit behind its upstream. */
export function fallBehind(repo: Checkout, files: Files = { 'news.ts': 'news\n' }) {
  const other = withUpstream(repo);
  const head = other.commit(files);
  other.git('push', '-q');
  repo.git('fetch', '-q');
  return head;
}

/** Every file of a checkout byte for byte, with its index entries, its refs and any state of a merge. */
export function stateOf(checkout: Checkout) {
  const files = Object.entries(describeFolder(checkout.path)).filter(
    ([path]) => !path.startsWith('/.git/') || /^\/\.git\/(MERGE_|CHERRY_|SQUASH_|[^/]*\.lock)/.test(path),
  );
  return { files, index: checkout.git('ls-files', '-sv'), refs: checkout.git('show-ref', '--head') };
}

/** Tries an operation that must not happen. Returns its refusal codes and what it said. */
export async function expectNoChange(at: Checkout, name: ProcedureName, input: object = {}, watched = at) {
  const before = stateOf(watched);
  const report = await operate(at, name, input);
  expect(report).toMatchObject({ state: 'applied', ok: false });
  expect(stateOf(watched)).toEqual(before);
  return { codes: refusalCodes(report), message: report.results.map(({ message }) => message).join('\n') };
}

export const parentsOf = (repo: Checkout, commit = 'HEAD') => repo.git('log', '-1', '--format=%P', commit).split(' ');
