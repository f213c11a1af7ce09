import { Cherry } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Row } from '../../shared/status';
import { count } from '../../shared/text';
import { type Repository, whyNotFresh } from '../frame/repository';
import { Button } from '../kit/Button';
import { createStore, useStore } from '../kit/store';
import { cherryPick, whyNotLandable } from './operations';

const picking = createStore<{ row?: string; commits: string[] }>({ commits: [] });

/** A commit that has landed or was rewritten since it was ticked no longer counts. */
function usePicked({ id, verdicts }: Row): string[] {
  const { row, commits } = useStore(picking);
  const isOpen = (oid: string) => verdicts?.unpicked.some(({ commit, applied }) => commit === oid && !applied);
  return row === id ? commits.filter(isOpen) : [];
}

export function PickTick({ row, commit, subject }: { row: Row; commit: string; subject: string }): ReactNode {
  const picked = usePicked(row);
  const others = picked.filter((oid) => oid !== commit);
  return (
    <input
      type="checkbox"
      className="pick"
      aria-label={`Pick ${subject}`}
      checked={picked.includes(commit)}
      onChange={({ target }) => picking.set({ row: row.id, commits: target.checked ? [...others, commit] : others })}
    />
  );
}

export function PickButton({ row, repo }: { row: Row; repo: Repository }): ReactNode {
  const picked = usePicked(row);
  return (
    <div className="cluster">
      <Button
        icon={Cherry}
        why={whyNotFresh(repo) ?? whyNotLandable(row, repo)}
        onClick={() => cherryPick(repo, row, picked)}
      >
        Cherry-pick {picked.length > 0 ? count(picked.length, 'commit') : 'all'}…
      </Button>
    </div>
  );
}
