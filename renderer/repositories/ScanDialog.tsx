import { useMutation } from '@tanstack/react-query';
import { FolderSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { count } from '../../shared/text';
import { Findings } from '../detail/Findings';
import { call, readAgain, useRead } from '../host/calls';
import { Button } from '../kit/Button';
import { Tick } from '../kit/controls';
import { closeDialog, Dialog } from '../kit/Dialog';
import { withMembers } from '../kit/sets';
import { Answer, Empty } from '../kit/states';
import { toastFailure } from '../kit/toasts';

async function addAll(paths: string[]): Promise<void> {
  for (const path of paths) await call('add_repository', { path }).catch(toastFailure);
  await readAgain('fleet');
}

export function ScanDialog({ path }: { path: string }): ReactNode {
  const scan = useRead('scan_folder', { path }, { fresh: true });
  const [unticked, setUnticked] = useState<ReadonlySet<string>>(new Set());
  const adding = useMutation({ mutationFn: addAll, onSuccess: closeDialog });
  const fresh = scan.data?.repositories.filter(({ watched }) => !watched).map((found) => found.path) ?? [];
  const ticked = fresh.filter((found) => !unticked.has(found));
  const tick = (paths: string[], on: boolean) => setUnticked(withMembers(unticked, paths, !on));
  const footer = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button
        look="primary"
        why={adding.isPending ? 'They are being added.' : ticked.length ? undefined : 'No repository is ticked.'}
        onClick={() => adding.mutate(ticked)}
      >
        Add {count(ticked.length, 'repository', 'repositories')}
      </Button>
    </>
  );
  return (
    <Dialog title={`Repositories in ${path}`} pinned={adding.isPending} footer={footer}>
      <div className="dialog-body stack" tabIndex={0}>
        <Answer query={scan} loading="Searching…">
          {({ repositories }) =>
            repositories.length === 0 ? (
              <Empty icon={FolderSearch} title="No repository was found there" />
            ) : (
              <div className="plan-group">
                <div className="plan-group-head">
                  <Tick
                    checked={ticked.length > 0 && (ticked.length === fresh.length || 'mixed')}
                    onChange={(on) => tick(fresh, on)}
                  >
                    All
                  </Tick>
                </div>
                {repositories.map((found) => (
                  <div key={found.path} className="plan-item cluster">
                    <Tick
                      checked={!unticked.has(found.path)}
                      disabled={found.watched}
                      onChange={(on) => tick([found.path], on)}
                    >
                      <strong>{found.name}</strong>
                    </Tick>
                    <small className="clip grow">{found.path}</small>
                    <small>{found.watched ? 'already watched' : count(found.worktrees, 'worktree')}</small>
                  </div>
                ))}
              </div>
            )
          }
        </Answer>
        <Findings findings={scan.data?.findings} />
      </div>
    </Dialog>
  );
}
