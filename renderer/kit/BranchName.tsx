import type { ReactNode } from 'react';

/** Where room is short the prefix gives way first, as the rest tells branches apart. */
export function BranchName({ name }: { name: string }): ReactNode {
  const cut = name.indexOf('/') + 1;
  return (
    <span className="branch-name">
      {cut > 0 && <span className="prefix clip">{name.slice(0, cut)}</span>}
      <span className="clip">{name.slice(cut)}</span>
    </span>
  );
}
