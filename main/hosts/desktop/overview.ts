import { type AttentionItem, attentionOf } from '../../../shared/attention';
import type { NamedRepository } from '../../../shared/fleet';
import type { Settings } from '../../../shared/settings';
import type { LiveFleet } from '../../fleet/live-fleet';
import { News } from '../../fleet/news';

// Each overview can make the main process build the tray's menu again.
const SETTLE_MS = 1000;

/** All that the main process needs to know, so that it never walks a status document. */
export interface Overview {
  repositories: (NamedRepository & { failed: boolean })[];
  urgent: AttentionItem[];
  /** The items to notify about. Each is listed once. */
  news: AttentionItem[];
  options: Pick<Settings, 'close_to_tray' | 'start_at_login'>;
}

/** Returns what to call when the fleet or the settings may have changed. */
export function followOverview(fleet: LiveFleet, publish: (overview: Overview) => void): () => void {
  const news = new News();
  let timer: NodeJS.Timeout | undefined;

  async function update(): Promise<void> {
    timer = undefined;
    const { repositories } = await fleet.snapshot();
    const { dismissed, notifications, close_to_tray, start_at_login } = fleet.settings!;
    const documents = repositories.flatMap(({ document }) => document ?? []);
    const { urgent } = attentionOf(documents, dismissed);
    const fresh = news.among(urgent, repositories);
    publish({
      repositories: repositories.map(({ name, path, phase }) => ({ name, path, failed: phase === 'failed' })),
      urgent,
      news: notifications ? fresh : [],
      options: { close_to_tray, start_at_login },
    });
  }

  // The window reports damaged settings.
  return () => void (timer ??= setTimeout(() => update().catch(() => {}), SETTLE_MS));
}
