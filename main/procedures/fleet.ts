import { resolve } from 'node:path';
import type { fleetProcedures } from '../../shared/procedures/fleet';
import { changeSettings, readSettings } from '../settings/store';
import type { Handlers } from './handler';

export const fleetHandlers: Handlers<typeof fleetProcedures> = {
  async fleet(_input, { signal }) {
    const { readFleet } = await import('../fleet/read-fleet');
    return readFleet(signal);
  },
  async add_repository({ path }, { cwd }) {
    const { addRepository } = await import('../fleet/membership');
    return addRepository(resolve(cwd, path));
  },
  async forget_repository({ path }, { cwd }) {
    const { forgetRepository } = await import('../fleet/membership');
    return forgetRepository(resolve(cwd, path));
  },
  async scan_folder({ path }, { cwd, signal }) {
    const { scanFolder } = await import('../fleet/scan');
    return scanFolder(resolve(cwd, path), signal);
  },
  settings: readSettings,
  change_settings: ({ changes }) => changeSettings(() => changes),
};
