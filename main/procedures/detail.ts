import type { detailProcedures } from '../../shared/procedures/detail';
import type { Handlers } from './handler';

export const detailHandlers: Handlers<typeof detailProcedures> = {};
