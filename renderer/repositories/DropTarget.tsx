import { type DragEvent, type ReactNode, useState } from 'react';
import { takeDropped } from './add';

/** The whole window takes dropped folders. */
export function DropTarget({ children }: { children: ReactNode }): ReactNode {
  const [over, setOver] = useState(false);

  function onDragOver(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setOver(true);
  }

  function onDrop(event: DragEvent): void {
    event.preventDefault();
    setOver(false);
    takeDropped([...event.dataTransfer.files]);
  }

  return (
    <div className="app" onDragOver={onDragOver}>
      {children}
      {over && (
        <div className="drop" onDragLeave={() => setOver(false)} onDrop={onDrop}>
          Drop a repository, or a folder of them
        </div>
      )}
    </div>
  );
}
