import type { LineChange } from '../git/hunks';

/**
 * Whether git finds a conflict between two sets of hunks of one file. It merges hunks that do not touch. Where they do,
 * it needs both sides to have made the same text, which cannot be so if they gained and lost different lines.
 * `undefined`: only the merge can tell.
 */
export function hunksConflict(ours: LineChange[], theirs: LineChange[]): boolean | undefined {
  let answer: false | undefined = false;
  for (let [i, j] = [0, 0]; i < ours.length && j < theirs.length;) {
    if (ours[i]!.end < theirs[j]!.start) i++;
    else if (theirs[j]!.end < ours[i]!.start) j++;
    else {
      let end = Math.max(ours[i]!.start, theirs[j]!.start);
      let difference = 0;
      for (;;) {
        const isOurs = i < ours.length && ours[i]!.start <= end;
        if (!isOurs && !(j < theirs.length && theirs[j]!.start <= end)) break;
        const hunk = isOurs ? ours[i++]! : theirs[j++]!;
        end = Math.max(end, hunk.end);
        difference += isOurs ? hunk.balance : -hunk.balance;
      }
      if (difference !== 0) return true;
      answer = undefined;
    }
  }
  return answer;
}
