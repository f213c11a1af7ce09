import { shellCommand } from '../../shared/text';
import type { Diagnostic, DiagnosticCode } from '../../shared/topology';

type Condition = DiagnosticCode extends `worktree.${infer Name}` ? Name : never;
type Subject = Pick<Diagnostic, 'path' | 'branch' | 'expected'>;

const SEVERITIES: Record<Condition, Diagnostic['severity']> = {
  path_mismatch: 'error',
  container_occupied: 'error',
  destination_conflict: 'error',
  primary_on_non_trunk: 'error',
  path_escape: 'error',
  invalid_branch_name: 'error',
  branch_already_checked_out: 'error',
  migration_verification_failed: 'error',
  nested: 'warning',
  missing: 'warning',
  stale_registration: 'warning',
  ephemeral: 'warning',
  trunk_in_linked_worktree: 'warning',
  locked: 'warning',
  trunk_unknown: 'warning',
  primary_unknown: 'warning',
  case_collision: 'warning',
  detached: 'info',
  cross_device: 'info',
};

export function diagnose(condition: Condition, subject: Subject, message: string, remedy: string): Diagnostic {
  const { path, branch, expected } = subject;
  return { code: `worktree.${condition}`, severity: SEVERITIES[condition], path, branch, expected, message, remedy };
}

/** One of our commands. A name that starts with a dash is kept from reading as an option. */
export function ownCommand(command: string, name?: string, ...options: string[]): string {
  if (name === undefined) return shellCommand('agentwt', command, ...options);
  return shellCommand('agentwt', command, ...(name.startsWith('-') ? [...options, '--', name] : [name, ...options]));
}

export function countSeverity(diagnostics: Diagnostic[], severity: Diagnostic['severity']): number {
  return diagnostics.filter((entry) => entry.severity === severity).length;
}
