import type { MigrationReport } from '../../../../shared/migration';
import { shellCommand } from '../../../../shared/text';
import { type Block, toned } from '../view';

export function view({ moved_current: path }: MigrationReport): Block[] {
  return path ? [toned('warn', `The worktree that you are in has moved: ${shellCommand('cd', path)}`)] : [];
}
