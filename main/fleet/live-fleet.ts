import { unwatchFile, watchFile } from 'node:fs';
import pLimit from 'p-limit';
import type { Fleet } from '../../shared/fleet';
import type { Settings } from '../../shared/settings';
import type { AppEvent } from '../../shared/transport';
import { readSettings, settingsPath } from '../settings/store';
import { LiveRepository } from './live-repository';
import { watchedPaths } from './membership';
import { Pulse } from './pulse';
import { forgetReading } from './remembered';

const CLOCK_MS = 5000;
// With a reading to show meanwhile, git leaves the cores to the window until that has painted.
const FIRST_PAINT_MS = 200;
const SLEEP_MS = 30_000;

/** What a reading depends on: not the window's own state, nor which other repositories are watched. */
function judgingSettings(settings: Settings): string {
  const repositories = settings.repositories.filter((repository) => Object.keys(repository).length > 1);
  return JSON.stringify({ ...settings, repositories, view: undefined, dismissed: undefined });
}

/** The watched repositories, kept current for as long as a window shows them. */
export class LiveFleet {
  private readonly repositories = new Map<string, LiveRepository>();
  private readonly oneAtATime = pLimit(1);
  private readonly pulse = new Pulse(() => [...this.repositories.values()]);
  private readonly clock = setInterval(() => this.noticeSleep(), CLOCK_MS).unref();
  private readonly settingsFile = settingsPath();
  private awakeAt = Date.now();
  private stopped = false;
  private damaged = false;
  settings?: Settings;

  /** `guest` is shown too, without being stored in the settings. Git is not started before `ready`. */
  constructor(
    private readonly send: (event: AppEvent) => void,
    public guest?: string,
    private readonly ready?: Promise<void>,
  ) {
    // The command line and the user's editor change the settings too. The file need not exist yet.
    watchFile(this.settingsFile, { persistent: false, interval: 1000 }, this.settingsTouched);
  }

  async snapshot(): Promise<Fleet> {
    await this.followSettings();
    return { repositories: [...this.repositories.values()].map(({ state }) => state) };
  }

  /** Reads one repository again, or all. */
  async refresh(path?: string): Promise<void> {
    await this.ready;
    const chosen = [...this.repositories.values()].filter((repository) => !path || repository.path === path);
    await Promise.all(chosen.map((repository) => repository.refresh()));
  }

  followSettings(): Promise<void> {
    return this.oneAtATime(async () => {
      const [before, repaired] = [this.settings, this.damaged];
      this.damaged = true;
      const settings = (this.settings = await readSettings());
      this.damaged = false;
      if (this.stopped) return;
      if (repaired || (before && judgingSettings(before) !== judgingSettings(settings))) void this.refresh();
      const moved = this.keepOnly([...watchedPaths(settings), ...(this.guest ? [this.guest] : [])]);
      if (repaired || (before && (moved || JSON.stringify(before) !== JSON.stringify(settings)))) {
        this.send({ type: 'settings_changed' });
      }
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.pulse.stop();
    clearInterval(this.clock);
    unwatchFile(this.settingsFile, this.settingsTouched);
    await Promise.all([...this.repositories.values()].map((repository) => repository.stop()));
  }

  /** A damaged file is a change too: the window then asks for the settings, and shows the error. */
  private readonly settingsTouched = (): void => {
    this.followSettings().catch(() => this.send({ type: 'settings_changed' }));
  };

  private noticeSleep(): void {
    if (Date.now() - this.awakeAt > SLEEP_MS) void this.refresh();
    this.awakeAt = Date.now();
  }

  /** Returns whether the list changed. */
  private keepOnly(paths: string[]): boolean {
    const gone = [...this.repositories.values()].filter(({ path }) => !paths.includes(path));
    const added = [...new Set(paths)].filter((path) => !this.repositories.has(path));
    for (const repository of gone) {
      this.repositories.delete(repository.path);
      void repository.stop().then(() => forgetReading(repository.path));
    }
    for (const path of added) {
      const live = new LiveRepository(path, (repository) => this.send({ type: 'repository', repository }));
      this.repositories.set(path, live);
      if (live.state.phase === 'remembered') setTimeout(() => void this.refresh(path), FIRST_PAINT_MS).unref();
      else void this.refresh(path);
    }
    return gone.length + added.length > 0;
  }
}
