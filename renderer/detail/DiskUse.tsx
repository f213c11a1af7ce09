import { type ReactNode, useEffect, useState } from 'react';
import { formatBytes } from '../../shared/bytes';
import { useRead } from '../host/calls';
import { Missing } from '../worktrees/marks';

/** A row that the cursor only passes over is not measured. */
const MEASURE_AFTER_MS = 300;

export function DiskUse({ repo, row }: { repo: string; row: string }): ReactNode {
  const [enabled, setEnabled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setEnabled(true), MEASURE_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  const { data, isPending } = useRead('disk_use', { repo, targets: [row] }, { enabled });
  const { bytes, rebuildable_bytes } = data?.rows[0] ?? {};
  if (bytes == null) return <Missing awaited={isPending} />;
  return (
    <>
      {formatBytes(bytes)}{' '}
      {rebuildable_bytes ? <span className="muted">· {formatBytes(rebuildable_bytes)} rebuildable</span> : null}
    </>
  );
}
