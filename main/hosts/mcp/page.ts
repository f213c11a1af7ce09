/** About 4,000 tokens. */
export const LARGEST_ANSWER = 14_000;
const LONGEST_TEXT = 1000;
const LIST_LENGTHS = [Infinity, 100, 70, 50, 40, 30, 20, 15, 10, 7, 5, 3, 2, 1];

type Answer = Record<string, unknown>;

/** The outermost lists are paged. A list within a list's entry is only cut. */
function cut(answer: Answer, offset: number, length: number): Answer {
  const leftOut: Record<string, number> = {};
  let continues = false as boolean;
  const visit = (value: unknown, path: string, paged: boolean): unknown => {
    if (typeof value === 'string') return value.length > LONGEST_TEXT ? `${value.slice(0, LONGEST_TEXT)}…` : value;
    if (typeof value !== 'object' || value === null) return value;
    if (!Array.isArray(value)) {
      const fields = Object.entries(value);
      return Object.fromEntries(
        fields.map(([key, field]) => [key, visit(field, path ? `${path}.${key}` : key, paged)]),
      );
    }
    const start = paged ? offset : 0;
    const rest = value.length - start - length;
    if (rest > 0) leftOut[path] = (leftOut[path] ?? 0) + rest;
    continues ||= paged && rest > 0;
    return value.slice(start, start + length).map((entry) => visit(entry, `${path}[]`, false));
  };
  const page = visit(answer, '', true) as Answer;
  if (Object.keys(leftOut).length === 0) return page;
  return { ...page, more: { left_out: leftOut, ...(continues && { next_offset: offset + length }) } };
}

/** Shortens an answer's lists until it is small, and says in `more` what was left out and how to get it. */
export function pageOf(answer: Answer, offset = 0): Answer {
  let page = answer;
  for (const length of LIST_LENGTHS) {
    page = cut(answer, offset, length);
    if (JSON.stringify(page).length <= LARGEST_ANSWER) break;
  }
  return page;
}
