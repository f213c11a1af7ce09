import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '../support/isolate';
import { Checkout, makeRepo } from '../support/repo';

export const LAYOUTS = ['plain', 'separate git dir', 'bare'] as const;

export function makeProject(name: string, layout: (typeof LAYOUTS)[number] = 'plain') {
  const flat = name.replaceAll('/', '-');
  const files = { 'README.md': `${name}\n`, '.gitignore': '*.env\n' };
  if (layout === 'plain') return makeRepo(files, { name });
  if (layout !== 'bare')
    return makeRepo(files, { name, init: [`--separate-git-dir=${join(sandbox(), `${flat}.git`)}`] });
  const seed = makeRepo(files, { name: `seed-${flat}` });
  seed.git('clone', '-q', '--bare', '--template=', seed.path, join(sandbox(), name));
  return new Checkout(join(sandbox(), name));
}

export function listProjects(at: Checkout, ...names: string[]) {
  const projects = Object.fromEntries(names.map((name) => [name, `git@example.invalid:acme/${name}.git`]));
  return at.write({ '.meta': JSON.stringify({ projects }) });
}

/** `acme`, which is no repository itself, with `api` in the given layout and a plain `web`. */
export function makeWorkspace(layout: (typeof LAYOUTS)[number] = 'plain') {
  const [api, web] = [makeProject('acme/api', layout), makeProject('acme/web')];
  const acme = listProjects(new Checkout(join(sandbox(), 'acme')), 'api', 'web');
  const inSet = (...parts: string[]) => new Checkout(join(acme.path, '.worktrees', ...parts));
  return { acme, api, web, inSet };
}

export function adminDirOf(tree: Checkout) {
  return tree.git('rev-parse', '--absolute-git-dir');
}

export function recordFileOf(tree: Checkout) {
  return join(adminDirOf(tree), 'agentwt-worktree.json');
}

export function recordOf(tree: Checkout) {
  return existsSync(recordFileOf(tree)) ? JSON.parse(readFileSync(recordFileOf(tree), 'utf8')) : undefined;
}

export function editRecord(tree: Checkout, change: object) {
  writeFileSync(recordFileOf(tree), JSON.stringify({ ...recordOf(tree), ...change }));
}

export function worktreeCount(repo: Checkout) {
  return repo.git('worktree', 'list', '--porcelain').match(/^worktree /gm)!.length - 1;
}

export function writeHook(repo: Checkout, name: string, script: string) {
  const hooks = new Checkout(repo.git('rev-parse', '--path-format=absolute', '--git-path', 'hooks'));
  hooks.write({ '.keep': '' });
  writeFileSync(join(hooks.path, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** A folder in the record's place fails the write for any user, root too. */
export function blockRecords(repo: Checkout) {
  writeHook(repo, 'post-checkout', 'mkdir -p "$(git rev-parse --absolute-git-dir)/agentwt-worktree.json/x"');
}

/** A set as meta makes it. Without `record`, as its older releases do. */
export function makeMetaSet(
  { acme, api, web, inSet }: ReturnType<typeof makeWorkspace>,
  name: string,
  record?: object,
) {
  return Object.entries({ api, web }).map(([alias, repo]) => {
    const tree = repo.worktree(name, { path: inSet(name, alias).path });
    const whole = { set: inSet(name).path, project: acme.path, created_at: '2026-09-08T07:00:00+00:00', ...record };
    if (record) writeFileSync(join(adminDirOf(tree), 'meta-worktree.json'), JSON.stringify(whole));
    return tree;
  });
}
