import type { Hunk } from '../git/hunks';

/**
 * Whether git finds a conflict between two sets of hunks of one file. It merges hunks that do not touch. Where they do,
 * it needs both sides to have made the same text, which cannot be so if they gained and lost different lines.
 * `undefined`: only the merge can tell.
 */
export function hunksConflict(ours: Hunk[], theirs: Hunk[]): boolean | undefined {
  let answer: false | undefined = false;
  for (let [i, j] = [0, 0]; i < ours.length && j < theirs.length;) {
    if (ours[i]![1] < theirs[j]![0]) i++;
    else if (theirs[j]![1] < ours[i]![0]) j++;
    else {
      let end = Math.max(ours[i]![0], theirs[j]![0]);
      let difference = 0;
      for (;;) {
        const isOurs = i < ours.length && ours[i]![0] <= end;
        if (!isOurs && !(j < theirs.length && theirs[j]![0] <= end)) break;
        const hunk = isOurs ? ours[i++]! : theirs[j++]!;
        end = Math.max(end, hunk[1]);
        difference += isOurs ? hunk[2] : -hunk[2];
      }
      if (difference !== 0) return true;
      answer = undefined;
    }
  }
  return answer;
}
