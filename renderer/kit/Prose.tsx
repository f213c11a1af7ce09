import type { ReactNode } from 'react';

/** A message of the engine's, whose `commands` are set as code. */
export function Prose({ children }: { children: string }): ReactNode {
  const parts = children.split('`');
  if (parts.length % 2 === 0) return children;
  return parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
