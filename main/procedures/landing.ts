import type { landingProcedures } from '../../shared/procedures/landing';
import type { Handlers } from './handler';

export const landingHandlers: Handlers<typeof landingProcedures> = {};
