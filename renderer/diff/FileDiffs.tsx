import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { Diff, FileDiff } from '../../shared/details';
import { count } from '../../shared/text';
import { FileName } from '../kit/FileName';
import { Tag } from '../kit/Mark';
import { type Block, blocksOf } from './blocks';
import { Lines } from './Lines';

const LINE_HEIGHT = 19;
const HEAD_HEIGHT = 36;
const OMITTED = { binary: 'A binary file.', too_large: 'Too large to show.' };

function Stat({ file: { additions, deletions } }: { file: FileDiff }): ReactNode {
  return (
    <small className="stat">
      {additions > 0 && <span className="good">+{additions}</span>}
      {deletions > 0 && <span className="bad">−{deletions}</span>}
    </small>
  );
}

function BlockView({ block }: { block: Block }): ReactNode {
  const { file } = block;
  if (block.kind === 'lines') {
    return (
      <>
        {block.header && <div className="hunk-head clip">{block.header}</div>}
        <Lines hunk={block.hunk} path={file.path} />
      </>
    );
  }
  return (
    <>
      <div className="file-head">
        <h3 className="clip grow mono">{file.old_path ? `${file.old_path} → ${file.path}` : file.path}</h3>
        {file.status !== 'modified' && <Tag tone="muted">{file.status.replace('_', ' ')}</Tag>}
        <Stat file={file} />
      </div>
      {file.omitted && <p className="file-note">{OMITTED[file.omitted]}</p>}
    </>
  );
}

export function FileDiffs({ diff }: { diff: Diff }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const blocks = useMemo(() => diff.files.flatMap(blocksOf), [diff]);
  // oxlint-disable-next-line react/incompatible-library -- It warns about React Compiler, which the build does not use.
  const virtualizer = useVirtualizer({
    count: blocks.length,
    getScrollElement: () => scroller.current,
    estimateSize(index) {
      const block = blocks[index]!;
      return block.kind === 'head' ? HEAD_HEIGHT : LINE_HEIGHT * block.hunk.changes.length;
    },
  });
  useEffect(() => scroller.current?.focus(), []);
  const atTop = blocks[virtualizer.range?.startIndex ?? 0]?.file;
  return (
    <div className="file-diffs">
      <nav className="file-list" aria-label="Changed files">
        {diff.files.map((file) => (
          <button
            type="button"
            key={file.path}
            className="list-line"
            title={file.path}
            aria-current={file === atTop}
            onClick={() =>
              virtualizer.scrollToIndex(
                blocks.findIndex((block) => block.file === file),
                { align: 'start' },
              )
            }
          >
            <FileName path={file.path} />
            <Stat file={file} />
          </button>
        ))}
        {diff.more_files && <p className="file-note">{count(diff.more_files, 'more file')} not shown</p>}
      </nav>
      <div className="file-lines" ref={scroller} tabIndex={0} role="region" aria-label="Changed lines">
        <div style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => (
            <div
              key={index}
              className="block"
              data-index={index}
              ref={virtualizer.measureElement}
              style={{ top: start }}
            >
              <BlockView block={blocks[index]!} />
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
