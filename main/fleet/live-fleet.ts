import pLimit from 'p-limit';
import type { Fleet } from '../../shared/fleet';
import type { Settings } from '../../shared/settings';
import type { AppEvent } from '../../shared/transport';
import { readSettings } from '../settings/store';
import { LiveRepository } from './live-repository';
import { watchedPaths } from './membership';

/** What a reading depends on: not the window's own state, nor which other repositories are watched. */
function judgingSettings(settings: Settings): string {
  const repositories = settings.repositories.filter((repository) => Object.keys(repository).length > 1);
  return JSON.stringify({ ...settings, repositories, view: undefined, dismissed: undefined });
}

/** The watched repositories, kept current for as long as a window shows them. */
export class LiveFleet {
  private readonly repositories = new Map<string, LiveRepository>();
  private readonly oneAtATime = pLimit(1);
  settings?: Settings;
  private stopped = false;

  /** `guest` is shown too, without being stored in the settings. */
  constructor(
    private readonly send: (event: AppEvent) => void,
    public guest?: string,
  ) {}

  async snapshot(): Promise<Fleet> {
    await this.followSettings();
    return { repositories: [...this.repositories.values()].map(({ state }) => state) };
  }

  /** Reads one repository again, or all. */
  async refresh(path?: string): Promise<void> {
    const chosen = [...this.repositories.values()].filter((repository) => !path || repository.path === path);
    await Promise.all(chosen.map((repository) => repository.refresh()));
  }

  followSettings(): Promise<void> {
    return this.oneAtATime(async () => {
      const [before, settings] = [this.settings, await readSettings()];
      if (this.stopped) return;
      this.settings = settings;
      if (before && judgingSettings(before) !== judgingSettings(settings)) void this.refresh();
      const moved = this.keepOnly([...watchedPaths(settings), ...(this.guest ? [this.guest] : [])]);
      if (before && (moved || JSON.stringify(before) !== JSON.stringify(settings))) {
        this.send({ type: 'settings_changed' });
      }
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all([...this.repositories.values()].map((repository) => repository.stop()));
  }

  /** Returns whether the list changed. */
  private keepOnly(paths: string[]): boolean {
    const gone = [...this.repositories.values()].filter(({ path }) => !paths.includes(path));
    const added = [...new Set(paths)].filter((path) => !this.repositories.has(path));
    for (const repository of gone) {
      this.repositories.delete(repository.path);
      void repository.stop();
    }
    for (const path of added) {
      const live = new LiveRepository(path, (repository) => this.send({ type: 'repository', repository }));
      this.repositories.set(path, live);
      void live.refresh();
    }
    return gone.length + added.length > 0;
  }
}
