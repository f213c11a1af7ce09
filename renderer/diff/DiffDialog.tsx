import { CircleHelp, FileDiff } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { RowDiff } from '../../shared/details';
import type { Row } from '../../shared/status';
import { Findings } from '../detail/Findings';
import type { Repository } from '../frame/repository';
import { useRead } from '../host/calls';
import { Segments } from '../kit/controls';
import { Dialog, openDialog } from '../kit/Dialog';
import { Answer, Empty } from '../kit/states';
import { titleOf } from '../kit/words';

const FileDiffs = lazy(async () => ({ default: (await import('./FileDiffs')).FileDiffs }));

const SIDES = ['committed', 'uncommitted'] as const;
type Side = (typeof SIDES)[number];

function Changes({ diff, side }: { diff: RowDiff; side: Side }): ReactNode {
  const changes = diff[side];
  if (changes === null)
    return <Empty icon={CircleHelp} tone="unknown" title="Its uncommitted changes could not be read" />;
  if (!changes?.files.length) return <Empty icon={FileDiff} title={`No ${side} changes`} />;
  return (
    <Suspense>
      <FileDiffs key={side} diff={changes} />
    </Suspense>
  );
}

function DiffDialog({ repo, row }: { repo: Repository; row: Row }): ReactNode {
  const query = useRead('diff', { repo: repo.path, target: row.id }, { fresh: true });
  const [chosen, setChosen] = useState<Side>();
  const { data } = query;
  const side =
    chosen ?? (data?.committed.files.length === 0 && data.uncommitted?.files.length ? 'uncommitted' : 'committed');
  const options = SIDES.filter((value) => data?.[value] !== undefined).map((value) => ({
    value,
    label: (
      <>
        {titleOf(value)} <span className="count">{data?.[value]?.files.length ?? '?'}</span>
      </>
    ),
  }));
  return (
    <Dialog
      title={row.label}
      size="full"
      tools={<Segments<Side> label="Changes" value={side} options={options} onChange={setChosen} />}
    >
      <Findings findings={data?.findings} />
      <Answer query={query} loading="Reading the changes…">
        {(diff) => <Changes diff={diff} side={side} />}
      </Answer>
    </Dialog>
  );
}

export function showDiff(repo: Repository, row: Row): void {
  openDialog(<DiffDialog repo={repo} row={row} />);
}
