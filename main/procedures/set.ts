import type { setProcedures } from '../../shared/procedures/set';
import type { Handlers } from './handler';

export const setHandlers: Handlers<typeof setProcedures> = {};
