import type { ComponentType } from 'react';
import type { Row } from '../../shared/status';
import { count } from '../../shared/text';
import { labelOf, type Repository } from '../frame/repository';
import { Note } from '../kit/states';
import type { FlowState } from '../operations/flow';

const MOST_NAMED = 8;

/** Names the rows that will conflict with `into` once this one is in it. Its own edits stay behind. */
export function aftermathOf(
  repo: Repository,
  { order, dirty }: Row,
  into?: string,
): ComponentType<{ state: FlowState }> {
  const hit =
    order?.conflicts_with.filter(({ only, uncommitted }) => only !== 'if_second' && (!uncommitted || dirty?.clean)) ??
    [];
  const names = hit.slice(0, MOST_NAMED).map(({ row }) => labelOf(repo, row));
  return function Aftermath({ state }) {
    if (state.stage !== 'review' || hit.length === 0 || into !== repo.document.trunk.branch) return null;
    return (
      <Note tone="warn" remedy={[...names, ...(hit.length > MOST_NAMED ? ['…'] : [])].join(', ')}>
        {`After this, ${count(hit.length, 'other row')} will conflict with ${into}.`}
      </Note>
    );
  };
}
