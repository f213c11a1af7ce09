import type { ReactNode } from 'react';
import { baseName } from './words';

/** The name first, then the folder that tells namesakes apart. */
export function FileName({ path }: { path: string }): ReactNode {
  const name = baseName(path);
  return (
    <span className="clip grow">
      {name} <small>{path.slice(0, -name.length)}</small>
    </span>
  );
}
