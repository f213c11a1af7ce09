import { CircleCheck } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { labelOf, type Repository } from '../frame/repository';
import { useRead } from '../host/calls';
import { Dialog, openDialog } from '../kit/Dialog';
import { Answer, Empty } from '../kit/states';

const ClashingLines = lazy(async () => ({ default: (await import('../diff/ClashingLines')).ClashingLines }));

function ConflictDialog({ repo, row, other }: { repo: Repository; row: string; other?: string }): ReactNode {
  const detail = useRead('conflict', { repo: repo.path, target: row, other }, { fresh: true });
  const sides: [string, string] = [labelOf(repo, row), labelOf(repo, other)];
  return (
    <Dialog title={`${sides[0]} against ${sides[1]}`} size="large">
      <div className="dialog-body stack" tabIndex={0} data-autofocus>
        <Answer query={detail} loading="Merging the two…">
          {({ files }) =>
            files.length === 0 ? (
              <Empty icon={CircleCheck} title="No clashing lines">
                Either they no longer conflict, or their conflict is not one over lines.
              </Empty>
            ) : (
              <Suspense>
                {files.map((file, index) => (
                  <ClashingLines key={index} file={file} sides={sides} />
                ))}
              </Suspense>
            )
          }
        </Answer>
      </div>
    </Dialog>
  );
}

/** Without `other`, the other side is the trunk. */
export function showConflict(repo: Repository, row: string, other?: string): void {
  openDialog(<ConflictDialog repo={repo} row={row} other={other} />);
}
