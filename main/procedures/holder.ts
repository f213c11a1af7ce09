import type { holderProcedures } from '../../shared/procedures/holder';
import type { Handlers } from './handler';

export const holderHandlers: Handlers<typeof holderProcedures> = {};
