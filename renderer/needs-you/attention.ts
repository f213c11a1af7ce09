import { useMemo } from 'react';
import { type Attention, attentionOf } from '../../shared/attention';
import type { WatchedRepository } from '../../shared/fleet';
import { useSettings } from '../host/settings';
import { useNow } from '../kit/Age';

export function useAttention(repositories: WatchedRepository[]): Attention {
  const dismissed = useSettings().data?.dismissed;
  const now = useNow();
  return useMemo(() => {
    const documents = repositories.flatMap(({ document }) => document ?? []);
    return attentionOf(documents, dismissed, now);
  }, [repositories, dismissed, now]);
}
