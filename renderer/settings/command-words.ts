import { AgentwtError } from '../../shared/errors';

const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+/g;
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\([\s'"\\])/g;
const SHELL_OPERATOR = /^(&&?|\|\|?|;|\d?>>?|<)$/;

/** A typed command as a program and its arguments. Quotes group words; nothing is expanded, as no shell runs it. */
export function splitCommand(text: string): string[] {
  if (text.replace(WORD, '').trim()) {
    throw new AgentwtError('invalid_input', 'A quote is not closed.', 'Close it, or put a backslash before it.');
  }
  const words = text.match(WORD) ?? [];
  const operator = words.find((word) => SHELL_OPERATOR.test(word));
  if (operator) {
    throw new AgentwtError(
      'invalid_input',
      `No shell runs this command, so ${operator} would be a plain argument.`,
      "Write `sh -c '…'` around it.",
    );
  }
  return words.map((word) =>
    word.replace(
      QUOTED,
      (_, single?: string, double?: string, escaped?: string) =>
        single ?? escaped ?? double!.replace(/\\(["\\])/g, '$1'),
    ),
  );
}
