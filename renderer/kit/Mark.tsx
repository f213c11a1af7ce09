import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'landed' | 'plain' | 'muted' | 'unknown';

export interface MarkProps {
  icon?: LucideIcon;
  tone: Tone;
  title?: string;
  children?: ReactNode;
}

/** A state, as a glyph and a word in its colour. */
export function Mark({ icon: Icon, tone, title, children }: MarkProps): ReactNode {
  return (
    <span className={`mark ${tone}`} title={title}>
      {Icon && <Icon />}
      {children !== undefined && <span className="clip">{children}</span>}
    </span>
  );
}

export function Tag({ icon: Icon, tone, title, children }: MarkProps): ReactNode {
  return (
    <span className={`tag ${tone}`} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
