/** `count(1, 'file')` is "1 file", and `count(2, 'branch', 'branches')` is "2 branches". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  // Not toLocaleString, whose first call takes as long as a small command.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? singular : plural}`;
}

export function shortOid(oid: string): string {
  return oid.slice(0, 7);
}

function quoteWord(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A command for a person to paste into a POSIX shell, in which every word stays one literal word. */
export function shellCommand(...words: string[]): string {
  return words.map(quoteWord).join(' ');
}
