import { StringDecoder } from 'node:string_decoder';
import { type GitPlace, readGit } from './run';

export interface CommitRecord {
  oid: string;
  tree: string;
  parentOids: string[];
  /** Seconds since the epoch. */
  committedAt: number;
  subject: string;
}

function parseCommit(line: string): CommitRecord {
  const [oid = '', tree = '', parents = '', committedAt, subject = ''] = line.split('\0');
  return { oid, tree, parentOids: parents ? parents.split(' ') : [], committedAt: Number(committedAt), subject };
}

/** The history of `tips`, newest first, until `isEnough` says so. A tip whose object is missing is left out. */
export async function readHistory(
  place: GitPlace,
  tips: string[],
  isEnough: (commits: CommitRecord[]) => boolean,
): Promise<CommitRecord[]> {
  const commits: CommitRecord[] = [];
  const decoder = new StringDecoder();
  let unfinished = '';
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%H%x00%T%x00%P%x00%ct%x00%s'];
  await readGit(place, ['rev-list', ...format, '--ignore-missing', '--stdin'], {
    input: tips.map((tip) => `${tip}\n`).join(''),
    onOutput(chunk) {
      const lines = (unfinished + decoder.write(chunk)).split('\n');
      unfinished = lines.pop()!;
      for (const line of lines) commits.push(parseCommit(line));
      return isEnough(commits) ? 'stop' : undefined;
    },
  });
  return commits;
}
