import { escapeText, toSafeJson } from './escape';
import { type Block, type Span, spansOf, textOf, type Tone } from './view';

type Stream = 'stdout' | 'stderr';

interface Display {
  columns: number;
  color: boolean;
}

const COLORS: Record<Tone, number> = { good: 32, warn: 33, bad: 31, accent: 36, quiet: 2, strong: 1 };

function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  // A reader that has left, as `head` does, must not stop an operation halfway.
  if (error.code !== 'EPIPE') process.exitCode = 1;
}

export function write(to: Stream, text: string): void {
  const stream = process[to];
  if (!stream.listeners('error').includes(ignoreClosedPipe)) stream.on('error', ignoreClosedPipe);
  stream.write(text);
}

export function isTerminal(stream: Stream): boolean {
  return Boolean(process[stream].isTTY) && process.env.TERM !== 'dumb';
}

export function displayOf(stream: Stream): Display {
  const { isTTY, columns } = process[stream];
  return { columns: (isTTY && columns) || Infinity, color: isTerminal(stream) && !process.env.NO_COLOR };
}

function paint(span: Span, { color }: Display): string {
  const text = escapeText(textOf(span));
  return color && text && typeof span !== 'string' ? `\x1b[${COLORS[span.tone]}m${text}\x1b[0m` : text;
}

export async function render(blocks: Block[], display: Display): Promise<string> {
  let text = '';
  for (const block of blocks) {
    if (block === undefined || block === false) continue;
    const isTable = typeof block === 'object' && 'columns' in block;
    const lines = isTable ? (await import('./table')).layOutTable(block, display.columns) : [spansOf(block)];
    for (const line of lines) text += `${line.map((span) => paint(span, display)).join('')}\n`;
  }
  return text;
}

export async function print(to: Stream, blocks: Block[]): Promise<void> {
  write(to, await render(blocks, displayOf(to)));
}

export function printJson(document: unknown): void {
  write('stdout', `${toSafeJson(document, process.stdout.isTTY ? 2 : undefined)}\n`);
}
