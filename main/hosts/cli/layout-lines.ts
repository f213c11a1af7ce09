import { count } from '../../../shared/text';
import type { Diagnostic, DirtyState, Standing, UpstreamState, WorktreeState } from '../../../shared/topology';
import { type Block, joined, type Line, paragraph, section, type Table, type Tone, toned } from './view';

const STANDING_TONES: Record<Standing, Tone> = {
  primary: 'strong',
  canonical: 'good',
  misplaced: 'warn',
  detached: 'quiet',
  ephemeral: 'quiet',
  missing: 'bad',
};
const SEVERITY_TONES: Record<Diagnostic['severity'], Tone> = { error: 'bad', warning: 'warn', info: 'quiet' };

export function standingLine({ standing, tool, locked }: WorktreeState): Line {
  const word = standing ? toned(STANDING_TONES[standing], standing) : toned('warn', '? unknown');
  return joined([word, tool, locked !== undefined && toned('warn', 'locked')]);
}

export function editsLine({ staged, unstaged, untracked, conflicted, clean, in_progress }: DirtyState): Line {
  const amounts = Object.entries({ staged, changed: unstaged, untracked, conflicted }).filter(([, n]) => n > 0);
  const words = clean ? toned('quiet', 'clean') : amounts.map(([kind, n]) => `${n} ${kind}`).join(', ');
  return joined([words, in_progress && toned('warn', `${in_progress} in progress`)]);
}

export function dirtyLine({ dirty, exists }: WorktreeState): Line | undefined {
  if (dirty) return editsLine(dirty);
  return exists ? toned('warn', '? unknown') : undefined;
}

export function upstreamLine(upstream: UpstreamState | undefined): Line | undefined {
  if (!upstream) return undefined;
  const { name, ahead, behind, gone } = upstream;
  return joined([name, gone && toned('warn', 'gone'), !!ahead && `↑${ahead}`, !!behind && `↓${behind}`], ' ');
}

/** Names and values, without those that have no value. */
export function factTable(facts: Record<string, Line | undefined | false>): Table {
  return {
    columns: [{ title: '' }, { title: '', cut: 'start' }],
    rows: Object.entries(facts).flatMap(([name, value]) => (value ? [[toned('quiet', name), value]] : [])),
  };
}

export function worktreeFacts(worktree: WorktreeState): Record<string, Line | undefined> {
  return {
    Worktree: worktree.path,
    Standing: standingLine(worktree),
    Edits: dirtyLine(worktree),
    Upstream: upstreamLine(worktree.upstream),
    Issue: worktree.issue,
  };
}

function diagnosticLines(diagnostics: Diagnostic[]): Block[] {
  return diagnostics.flatMap(({ severity, code, message, remedy }): Block[] => [
    ['  ', toned(SEVERITY_TONES[severity], severity), ' ', toned('quiet', code.replace('worktree.', '')), ' ', message],
    toned('accent', `    ${remedy}`),
  ]);
}

export function diagnosticSection(diagnostics: Diagnostic[]): Block[] {
  return section(count(diagnostics.length, 'diagnostic'), diagnosticLines(diagnostics));
}

export function findingSection(findings: string[]): Block[] {
  const lines = findings.flatMap((finding) => paragraph(finding, '  '));
  return section('Findings', lines, 'warn');
}
