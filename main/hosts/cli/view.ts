export type Tone = 'good' | 'warn' | 'bad' | 'quiet' | 'strong' | 'accent';

/** Text is always printed as text: its control characters, newlines included, are shown escaped. */
export type Span = string | { text: string; tone: Tone };

/** `undefined` and `false` print nothing, so that a part can be conditional. */
export type Line = Span | (Span | undefined | false)[];

export interface Column {
  title: string;
  align?: 'right';
  /** In a narrow terminal, shorten it at this end. Without `cut` it is shortened only as a last resort. */
  cut?: 'start' | 'end';
}

/** Fits the terminal. A pipe gets every cell whole. A column without any text is left out. */
export interface Table {
  columns: Column[];
  rows: (Line | undefined | false)[][];
}

export type Block = Line | Table | undefined | false;

/** What `views/NAME.ts` exports for the procedure NAME. An operation's view follows its plan and results. */
export interface View<Output = unknown> {
  view(output: Output): Block[];
  /** Applies with `--json` too. Default: 0. */
  exitCode?(output: Output): number;
  /** For a failure other than a wrong call. Default: 1. */
  failureExitCode?: number;
}

export function toned(tone: Tone, text: string): Span {
  return { text, tone };
}

export function spansOf(line: Line | undefined | false): Span[] {
  return [line].flat().filter((span): span is Span => Boolean(span));
}

export function textOf(span: Span): string {
  return typeof span === 'string' ? span : span.text;
}

/** Joins the parts that are present. */
export function joined(parts: (Line | undefined | false)[], separator = ' · '): Span[] {
  return parts
    .map(spansOf)
    .filter((spans) => spans.length > 0)
    .flatMap((spans, i) => (i > 0 ? [toned('quiet', separator), ...spans] : spans));
}

/** Text that is meant to span lines, such as a message from git. */
export function paragraph(text: string, indent = ''): string[] {
  return text
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((line) => indent + line);
}

/** A titled list after an empty line, or nothing when the list is empty. */
export function section(title: string, lines: Block[], tone: Tone = 'strong'): Block[] {
  return lines.length > 0 ? ['', toned(tone, title), ...lines] : [];
}
