import { useMemo } from 'react';
import type { PullRequest, PullRequests } from '../../shared/details';
import type { Repository } from '../frame/repository';
import { useRead } from '../host/calls';

const WHILE_CHECKS_RUN_MS = 120_000;

function againAfter({ pull_requests }: PullRequests): number | false {
  return pull_requests.some(({ state, checks }) => state === 'open' && checks === 'pending') && WHILE_CHECKS_RUN_MS;
}

/** By branch. Asked again when a branch moves, which the host answers from its cache while that is fresh. */
export function usePullRequests({ path, document }: Repository): Map<string, PullRequest> {
  const version = useMemo(() => document.rows.map(({ head = '' }) => head.slice(0, 6)).join(), [document.rows]);
  const pulls = useRead('pull_requests', { repo: path }, { version, againAfter }).data?.pull_requests;
  return useMemo(() => new Map(pulls?.map((pull) => [pull.branch, pull])), [pulls]);
}
