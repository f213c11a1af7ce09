import type { fleetProcedures } from '../../shared/procedures/fleet';
import { changeSettings, readSettings } from '../settings/store';
import type { Handlers } from './handler';

export const fleetHandlers: Handlers<typeof fleetProcedures> = {
  settings: readSettings,
  change_settings: ({ changes }) => changeSettings(() => changes),
};
