import type { ReactNode } from 'react';
import type { Diagnostic } from '../../shared/topology';
import { Copyable } from '../kit/Copyable';
import { Note } from '../kit/states';

export function Section({
  title,
  amount,
  children,
}: {
  title: string;
  amount?: number;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="detail-section">
      <h3>
        {title} {amount !== undefined && <span className="count">{amount}</span>}
      </h3>
      {children}
    </section>
  );
}

/** Facts without a value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

const SEVERITY_TONES = { info: 'muted', warning: 'warn', error: 'bad' } as const;

export function Diagnostics({ diagnostics = [] }: { diagnostics?: Diagnostic[] }): ReactNode {
  if (diagnostics.length === 0) return null;
  return (
    <Section title="Diagnostics">
      {diagnostics.map(({ severity, message, remedy }, index) => (
        <Note
          key={index}
          tone={SEVERITY_TONES[severity]}
          remedy={/^(agentwt|git) /.test(remedy) ? <Copyable text={remedy} what="command" /> : remedy}
        >
          {message}
        </Note>
      ))}
    </Section>
  );
}
