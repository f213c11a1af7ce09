import type { archiveProcedures } from '../../shared/procedures/archive';
import type { Handlers } from './handler';

export const archiveHandlers: Handlers<typeof archiveProcedures> = {};
