import { type GitPlace, readGit, recordsOf, valueOf } from './run';

export interface AuthoredCommit {
  oid: string;
  tree: string;
  parents: string[];
  subject: string;
  message: string;
  author: { name: string; email: string; date: string };
}

const FIELDS = ['%H', '%T', '%P', '%s', '%B', '%an', '%ae', '%ad'];

async function listRevisions(place: GitPlace, options: string[], revisions: string[]): Promise<AuthoredCommit[]> {
  const format = ['--no-commit-header', '--encoding=UTF-8', '--date=raw', `--format=${FIELDS.join('%x00')}%x00`];
  const input = revisions.map((revision) => `${revision}\n`).join('');
  const records = recordsOf(await readGit(place, ['rev-list', ...options, ...format, '--stdin'], { input }), '\0');
  return Array.from({ length: records.length / FIELDS.length }, (_, i) => {
    const fields = records.slice(i * FIELDS.length, (i + 1) * FIELDS.length);
    const [oid = '', tree = '', parents = '', subject = '', message = '', name = '', email = '', date = ''] = fields;
    const author = { name, email, date };
    return { oid: oid.trim(), tree, parents: parents ? parents.split(' ') : [], subject, message, author };
  });
}

/** The commits of `tip` that none of `known` has, oldest first. */
export function listCommits(place: GitPlace, tip: string, known: string[]): Promise<AuthoredCommit[]> {
  return listRevisions(place, ['--topo-order', '--reverse'], [tip, ...known.map((oid) => `^${oid}`)]);
}

export async function readTree(place: GitPlace, commit: string): Promise<string> {
  return valueOf(await readGit(place, ['rev-parse', '--verify', `${commit}^{tree}`]));
}

export async function readEmptyTree(place: GitPlace): Promise<string> {
  return valueOf(await readGit(place, ['hash-object', '-t', 'tree', '--stdin']));
}

/** The commit that a name stands for, if there is exactly one. */
export async function findCommit(place: GitPlace, name: string): Promise<string | undefined> {
  const query = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`];
  const result = await readGit(place, query, { accept: 'any' });
  return result.code === 0 && /^\w+$/.test(valueOf(result)) ? valueOf(result) : undefined;
}

/** The newest commit that `one` shares with any of `others`. Absent when they share no history. */
export async function findMergeBase(place: GitPlace, one: string, ...others: string[]): Promise<string | undefined> {
  if (others.length === 0) return undefined;
  if (others.includes(one)) return one;
  return valueOf(await readGit(place, ['merge-base', one, ...others], { accept: [0, 1] })) || undefined;
}

export async function isAncestor(place: GitPlace, commit: string, tip: string): Promise<boolean> {
  return (await findMergeBase(place, commit, tip)) === commit;
}
