import type { ReactNode } from 'react';
import { branchWarningsOf } from '../../shared/landing-words';
import type { Row } from '../../shared/status';
import { Section } from '../detail/Section';
import { Copyable } from '../kit/Copyable';
import { Note } from '../kit/states';

export function BranchWarnings({ row }: { row: Row }): ReactNode {
  const warnings = branchWarningsOf(row);
  if (warnings.length === 0) return null;
  return (
    <Section title="Its branch">
      {warnings.map(({ message, remedy }) => (
        <Note key={remedy} tone="warn" remedy={<Copyable text={remedy} what="command" />}>
          {message}
        </Note>
      ))}
    </Section>
  );
}
