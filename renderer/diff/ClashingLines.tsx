import { type ReactNode, useMemo } from 'react';
import type { ClashingFile } from '../../shared/order';
import { Tag } from '../kit/Mark';
import { clashAsHunk } from './blocks';
import { Lines } from './Lines';

export function ClashingLines({ file, sides }: { file: ClashingFile; sides: [string, string] }): ReactNode {
  const hunks = useMemo(() => file.hunks.map(clashAsHunk), [file]);
  return (
    <div className="clashing">
      <div className="file-head">
        <h3 className="clip grow mono">{file.path}</h3>
        <Tag tone="bad">{file.kind === 'contents' ? 'both changed it' : file.kind}</Tag>
      </div>
      {hunks.length === 0 ? (
        <p className="file-note">{file.message}</p>
      ) : (
        <div className="sides">
          <span className="clip">{sides[0]}</span>
          <span className="clip">{sides[1]}</span>
        </div>
      )}
      {hunks.map((hunk, index) => (
        <Lines key={index} hunk={hunk} path={file.path} clash />
      ))}
      {file.truncated && <p className="file-note">It has more clashing lines than are shown.</p>}
    </div>
  );
}
