import type { CheckReport, OtherChange } from '../../../../shared/agents';
import { describeChange, describeClash, describeWorker } from '../../../../shared/check-words';
import { count } from '../../../../shared/text';
import { type Block, paragraph, section, toned } from '../view';

const COULD_NOT_TELL = 3;

function otherLine(other: OtherChange): Block {
  const worker = describeWorker(other);
  const tone = other.conflicts ? 'bad' : other.conflicts === null ? 'warn' : 'quiet';
  return [
    toned(tone, other.conflicts ? '  ✕ ' : other.conflicts === null ? '  ? ' : '  · '),
    other.label,
    worker && toned('accent', ` (${worker})`),
    ` ${describeChange(other)}: `,
    toned(tone, describeClash(other)),
  ];
}

export function view({ outcome, files, findings }: CheckReport): Block[] {
  const none =
    findings.length > 0 || outcome === 'unknown'
      ? 'no change found in what could be read'
      : 'no other worktree changes it';
  return [
    ...files.flatMap(({ path, others }): Block[] => [
      [toned('strong', path), ': ', others.length > 0 ? `changed in ${count(others.length, 'other worktree')}` : none],
      ...others.map(otherLine),
    ]),
    ...section(
      'Could not tell',
      findings.flatMap((finding) => paragraph(finding, '  ')),
      'warn',
    ),
  ];
}

export function exitCode({ outcome }: CheckReport): number {
  return { clear: 0, changed: 1, conflict: 1, unknown: COULD_NOT_TELL }[outcome];
}

export const failureExitCode = COULD_NOT_TELL;
