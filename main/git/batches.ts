import { CORES, GitError, type GitPlace, type GitResult, readGit } from './run';

/** A git command that answers each line of its input with one record. */
export interface BatchCommand<Answer> {
  args: string[];
  parse: (result: GitResult) => Answer[];
  /** Fewer lines than this do not pay for another process. */
  linesPerProcess: number;
}

// After this many, the cause is the repository rather than one object.
const MOST_FAILURES = 16;

/** Git dies at a line that it cannot answer. That line gets the error, and the rest are asked again. */
async function answerShare<Answer>(
  place: GitPlace,
  { args, parse }: BatchCommand<Answer>,
  lines: string[],
): Promise<(Answer | Error)[]> {
  let answers: (Answer | Error)[] = [];
  for (let failures = 1; answers.length < lines.length; failures++) {
    const result = await readGit(place, args, { input: `${lines.slice(answers.length).join('\n')}\n`, accept: 'any' });
    answers = answers.concat(parse(result));
    const failed = Math.min(failures < MOST_FAILURES ? 1 : Infinity, lines.length - answers.length);
    if (failed > 0) answers = answers.concat(Array(failed).fill(new GitError(args, result.stderr)));
  }
  return answers;
}

/** Answers in order. Neighbouring lines go to the same process, as they tend to read the same objects. */
export async function answerLines<Answer>(
  place: GitPlace,
  command: BatchCommand<Answer>,
  lines: string[],
): Promise<(Answer | Error)[]> {
  const shareCount = Math.max(1, Math.min(CORES, Math.floor(lines.length / command.linesPerProcess)));
  const size = Math.ceil(lines.length / shareCount);
  const shares = Array.from({ length: shareCount }, (_, i) => lines.slice(i * size, (i + 1) * size));
  return (await Promise.all(shares.map((share) => answerShare(place, command, share)))).flat();
}
