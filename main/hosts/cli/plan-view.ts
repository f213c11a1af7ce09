import type { ItemResult, OperationReport, Plan, PlanItem, Refusal } from '../../../shared/operations';
import { type Block, paragraph, type Span, toned } from './view';

const OUTCOME_MARKS: Record<ItemResult['outcome'], Span> = {
  done: toned('good', '✓ '),
  skipped: toned('quiet', '- skipped: '),
  refused: toned('bad', '✕ refused: '),
  failed: toned('bad', '✕ failed: '),
};

export function isRunnable({ selected, refusals }: PlanItem): boolean {
  return selected && refusals.length === 0;
}

function refusalLines({ message, remedy, passed_by }: Refusal): Block[] {
  const flag = passed_by && `--${passed_by.replaceAll('_', '-')}`;
  const advice = flag && !remedy.includes(flag) ? `${remedy} Or pass ${flag}.` : remedy;
  return [...paragraph(message, '    ').map((line) => toned('bad', line)), ...paragraph(advice, '      ')];
}

function itemLines(item: PlanItem): Block[] {
  const refused = item.refusals.length > 0;
  const mark = refused ? toned('bad', '✕ refused: ') : item.selected ? toned('good', '● ') : '○ left alone: ';
  return [
    ['  ', mark, toned('strong', item.label), '  ', item.summary],
    ...item.sections
      .filter(({ lines }) => lines.length > 0)
      .flatMap(({ title, lines, at_stake }) => [
        toned(at_stake ? 'warn' : 'quiet', `    ${title}`),
        ...lines.map((line) => `      ${line}`),
      ]),
    ...item.refusals.flatMap(refusalLines),
  ];
}

export function planView({ title, items, notes }: Plan): Block[] {
  return [
    toned('strong', title),
    ...items.flatMap((item, i) => [
      item.group !== undefined && item.group !== items[i - 1]?.group && toned('quiet', item.group),
      ...itemLines(item),
    ]),
    ...notes.flatMap((note) => paragraph(note)),
  ];
}

export function resultsView({ results, undoable }: OperationReport): Block[] {
  return [
    '',
    ...results.flatMap(({ outcome, label, message, archive_id }): Block[] => {
      const [first, ...rest] = paragraph(message, '  ');
      return [
        [OUTCOME_MARKS[outcome], toned('strong', label), first],
        ...rest,
        archive_id !== undefined && !message.includes(archive_id) && toned('quiet', `  Archive entry: ${archive_id}`),
      ];
    }),
    undoable && toned('quiet', 'To take it back: agentwt undo'),
  ];
}
