import type { demoProcedures } from '../../shared/procedures/demo';
import type { Handlers } from './handler';

export const demoHandlers: Handlers<typeof demoProcedures> = {};
