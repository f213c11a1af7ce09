import type { AppEvent, CallResult, Packed } from '../../../shared/transport';
import type { Overview } from './overview';

export type ToEngine =
  | { type: 'call'; ticket: number; request: unknown }
  | { type: 'cancel'; id: unknown }
  | { type: 'wake' }
  | { type: 'stop' };

export type FromEngine =
  | { type: 'result'; ticket: number; result: Packed<CallResult<unknown>> }
  | { type: 'event'; event: Packed<AppEvent> }
  | { type: 'overview'; overview: Overview };
