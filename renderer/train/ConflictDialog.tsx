import { labelOf, type Repository } from '../frame/repository';
import { Dialog, openDialog } from '../kit/Dialog';

/** Without `other`, the other side is the trunk. */
export function showConflict(repo: Repository, row: string, other?: string): void {
  const order = repo.rowsById.get(row)?.order;
  const conflict = other ? order?.conflicts_with.find((pair) => pair.row === other) : order?.trunk_conflict;
  openDialog(
    <Dialog title={`${labelOf(repo, row)} against ${labelOf(repo, other)}`}>
      <pre className="dialog-body">{conflict?.paths.join('\n')}</pre>
    </Dialog>,
  );
}
