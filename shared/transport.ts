import type { ErrorBody } from './errors';
import type { WatchedRepository } from './fleet';
import type { ProcedureInput, ProcedureName, ProcedureOutput } from './procedures';
import type { Settings } from './settings';

/** What long work reports while it runs. `item` is the id of a plan item. */
export type WorkEvent =
  | { type: 'progress'; message: string; done?: number; total?: number }
  | { type: 'step'; item: string; state: 'started' | 'done' | 'refused' | 'skipped' | 'failed' }
  | { type: 'output'; item?: string; text: string };

export type AppEvent =
  | { type: 'work'; call: string; event: WorkEvent }
  | { type: 'repository'; repository: WatchedRepository }
  /** Also sent when the list of watched repositories changes, and after a lost connection. */
  | { type: 'settings_changed' }
  | { type: 'show'; repo?: string; row?: string; tab?: string }
  | { type: 'command'; command: string }
  | { type: 'notice'; message: string };

/** Errors cross process borders as data. */
export type CallResult<Value> = { ok: true; value: Value } | { ok: false; error: ErrorBody };

/** All that the renderer knows of its host: Electron's preload bridge, or HTTP in a browser. */
export interface Transport {
  /** `id` is the caller's own name for this call, by which work events and `cancel` refer to it. */
  call<Name extends ProcedureName>(
    name: Name,
    input: ProcedureInput<Name>,
    id: string,
  ): Promise<CallResult<ProcedureOutput<Name>>>;
  cancel(id: string): void;
  subscribe(listener: (event: AppEvent) => void): () => void;
  /** Present only in the desktop app. */
  desktop?: {
    pickFolder(): Promise<string | undefined>;
    pathOfDropped(file: File): string;
    /** An `Opening` as JSON, for the first page of a launch. */
    opening(): Promise<string | undefined>;
  };
}

/** What the window shows until the engine has started. Every reading in it is `remembered`. */
export interface Opening {
  settings: Settings;
  repositories: WatchedRepository[];
}

/** A value, or its JSON. Readings travel as JSON, as Electron would copy them field by field at each border. */
export type Packed<Value> = Value | string;

/** What the preload script puts at `window.agentwt`. */
export interface Bridge extends Required<Pick<Transport, 'cancel' | 'desktop'>> {
  call<Name extends ProcedureName>(
    name: Name,
    input: ProcedureInput<Name>,
    id: string,
  ): Promise<Packed<CallResult<ProcedureOutput<Name>>>>;
  subscribe(listener: (event: Packed<AppEvent>) => void): () => void;
}

export const CHANNELS = {
  call: 'agentwt:call',
  cancel: 'agentwt:cancel',
  event: 'agentwt:event',
  listening: 'agentwt:listening',
  opening: 'agentwt:opening',
  pickFolder: 'agentwt:pick-folder',
} as const;

/** The browser's way to the engine. Unlike `/api`, it is no public contract. */
export const COCKPIT_ROUTES = { call: '/cockpit/call', cancel: '/cockpit/cancel', events: '/cockpit/events' } as const;
