import type { AttentionItem } from '../../shared/attention';
import type { WatchedRepository } from '../../shared/fleet';
import type { Row } from '../../shared/status';

/** A conflict that comes and goes while an agent rebases is still one conflict. */
const MEMORY_MS = 30 * 60_000;

/** A conflict is new when two sides clash that did not before, not when it spreads to another file. */
function factsOf({ kind, key, rows: ids }: AttentionItem, rows: Map<string, Row>): string[] {
  if (kind === 'waiting') return [key];
  if (kind !== 'conflict') return [];
  return ids.flatMap((id) => {
    const { trunk_conflict, conflicts_with = [] } = rows.get(id)?.order ?? {};
    return [...(trunk_conflict ? [''] : []), ...conflicts_with.map(({ row }) => row)].map((other) => `${id}\0${other}`);
  });
}

interface Known {
  present: Set<string>;
  /** When each fact that is no longer present went. */
  gone: Map<string, number>;
}

/** Picks out agents that have started to wait and conflicts that have appeared, once each. */
export class News {
  private readonly known = new Map<string, Known>();

  /** What a repository's first complete reading holds is no news: the window opens on it. */
  among(urgent: AttentionItem[], repositories: WatchedRepository[], now = Date.now()): AttentionItem[] {
    const watched = new Set(repositories.map(({ path }) => path));
    for (const path of this.known.keys()) if (!watched.has(path)) this.known.delete(path);
    return repositories.flatMap(({ path, phase, document }) => {
      if (phase !== 'complete' || !document) return [];
      const rows = new Map(document.rows.map((row) => [row.id, row]));
      const items = urgent.filter(({ repo }) => repo.path === document.repo.path);
      const facts = items.map((item) => factsOf(item, rows));
      const before = this.known.get(path);
      const present = new Set(facts.flat());
      const gone = new Map([...(before?.gone ?? [])].filter(([, since]) => now - since < MEMORY_MS));
      for (const fact of before?.present ?? []) if (!present.has(fact)) gone.set(fact, now);
      this.known.set(path, { present, gone });
      if (!before) return [];
      return items.filter((_item, i) => facts[i]!.some((fact) => !before.present.has(fact) && !gone.has(fact)));
    });
  }
}
