import type { ClashingFile, ConflictDetail } from '../../../../shared/order';
import { type Block, paragraph, toned } from '../view';

function hunkLines({ line, before, row, other, after }: ClashingFile['hunks'][number]): Block[] {
  const context = (lines: string[]): Block[] => lines.map((text) => toned('quiet', `    ${text}`));
  return [
    toned('quiet', `  line ${line}`),
    ...context(before),
    ...row.map((text) => toned('accent', `  < ${text}`)),
    ...other.map((text) => toned('warn', `  > ${text}`)),
    ...context(after),
  ];
}

export function view({ files }: ConflictDetail): Block[] {
  if (files.length === 0) return ['No conflict.'];
  return [
    ...files.flatMap(({ path, kind, message, hunks, truncated }): Block[] => [
      [toned('strong', path), toned('quiet', `  ${kind}`)],
      ...(hunks.length > 0 ? hunks.flatMap(hunkLines) : paragraph(message, '  ')),
      truncated && toned('quiet', '  More lines are left out.'),
    ]),
    files.some(({ hunks }) => hunks.length > 0) && toned('quiet', '< this row  > the other side'),
  ];
}
