import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sandbox } from './isolate';

/** File contents by path. `null` deletes. */
export type Files = Record<string, string | Buffer | null>;

/** A real checkout, driven with real git. */
export class Checkout {
  constructor(readonly path: string) {}

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.path, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  /** For commands that may fail, such as a merge that conflicts. */
  tryGit(...args: string[]) {
    try {
      return this.git(...args);
    } catch {
      return undefined;
    }
  }

  head(revision = 'HEAD') {
    return this.git('rev-parse', revision);
  }

  read(name: string) {
    return readFileSync(join(this.path, name), 'utf8');
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      const file = join(this.path, name);
      if (content === null) rmSync(file, { recursive: true, force: true });
      else {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
      }
    }
    return this;
  }

  commit(files: Files = {}, message = `Change ${Object.keys(files).join(', ')}`) {
    this.write(files).git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.head();
  }

  /** Adds a worktree on a new branch, at its canonical path unless `path` names another. */
  worktree(branch: string, { from = 'HEAD', path = join(`${this.path}-wt`, branch) } = {}) {
    this.git('worktree', 'add', '-q', '-b', branch, path, from);
    return new Checkout(path);
  }

  squash(branch: string) {
    this.git('merge', '-q', '--squash', branch);
    return this.commit({}, `Squash ${branch}`);
  }
}

/** A repository on `main` with one commit, or with none when `files` is null. */
export function makeRepo(
  files: Files | null = { 'README.md': 'shop\n' },
  { name = 'shop', init = [] as string[] } = {},
) {
  const repo = new Checkout(join(sandbox(), name));
  mkdirSync(repo.path, { recursive: true });
  repo.git('init', '-q', '--template=', '-b', 'main', ...init);
  if (files) repo.commit(files, 'Start');
  return repo;
}

/** Numbered lines, with some replaced: edits far enough apart merge cleanly. */
export function lines(edits: Record<number, string> = {}, length = 30) {
  return Array.from({ length }, (_, i) => `${edits[i + 1] ?? `line ${i + 1}`}\n`).join('');
}

/** The mode and content of everything below a folder, for comparing byte for byte. */
export function describeFolder(root: string) {
  const entries: Record<string, string> = {};
  const visit = (path: Buffer) => {
    const stats = lstatSync(path);
    let content = '';
    if (stats.isSymbolicLink()) content = readlinkSync(path, 'latin1');
    if (stats.isFile()) content = createHash('sha1').update(readFileSync(path)).digest('hex');
    entries[path.subarray(Buffer.byteLength(root)).toString('latin1')] = `${stats.mode.toString(8)} ${content}`;
    if (!stats.isDirectory()) return;
    for (const name of readdirSync(path, 'buffer')) visit(Buffer.concat([path, Buffer.from('/'), name]));
  };
  visit(Buffer.from(root));
  return entries;
}
