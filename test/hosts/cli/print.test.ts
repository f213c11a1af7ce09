import fc from 'fast-check';
import stringWidth from 'string-width';
import { afterEach, expect, test, vi } from 'vitest';
import { render } from '../../../main/hosts/cli/print';
import { withProgress } from '../../../main/hosts/cli/progress';
import { toned } from '../../../main/hosts/cli/view';

afterEach(() => vi.restoreAllMocks());

const plain = (blocks, columns = Infinity) => render(blocks, { columns, color: false });

test('aligns wide characters, drops empty columns and cuts at the chosen end', async () => {
  const table = {
    columns: [{ title: 'Name' }, { title: 'Unused' }, { title: 'N', align: 'right' }, { title: 'Path', cut: 'start' }],
    rows: [
      ['日本語', undefined, '7', '/home/shop-wt/claude/cart'],
      [toned('good', 'ab'), '', '120'],
    ],
  };
  expect(await plain([table], 28)).toBe('NAME      N  PATH\n日本語    7  …wt/claude/cart\nab      120\n');
});

test('any table fits, with one line for each row and no control character', async () => {
  const unit = fc.constantFrom('a', ' ', '語', '👩‍💻', 'e\u0301', '\n', '\t', '\x1b[2J', '\x9b', '\u202e');
  const rows = fc.array(fc.array(fc.string({ unit, minLength: 1, maxLength: 40 }), { minLength: 3, maxLength: 3 }), {
    minLength: 1,
  });
  const columns = [{ title: 'A', cut: 'end' }, { title: 'B' }, { title: 'C', cut: 'start' }];
  await fc.assert(
    fc.asyncProperty(rows, fc.integer({ min: 10, max: 120 }), async (cells, width) => {
      const lines = (await plain([{ columns, rows: cells }], width)).split('\n').slice(0, -1);
      expect(lines).toHaveLength(cells.length + 1);
      for (const line of lines) expect(stringWidth(line)).toBeLessThanOrEqual(width);
      expect(lines.join('')).not.toMatch(/[\p{Cc}\u202e]/u);
    }),
    { seed: 7, numRuns: 60 },
  );
});

test("a program's output reaches stderr as text, even with an escape split between two events", async () => {
  let written = '';
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((written += text)));
  await withProgress(async (emit) => {
    for (const text of ['\x1b[32mok\x1b[0m\r\n50%\rdone\x1b', '[2J']) emit({ type: 'output', text });
  });
  expect(written).toBe('ok\n50%\ndone\\u001b[2J\n');
});
