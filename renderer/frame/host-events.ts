import { isCommandName } from '../../shared/commands';
import type { AppEvent } from '../../shared/transport';
import { runCommand } from '../commands/handlers';
import { readAgain } from '../host/calls';
import { takeReading } from '../host/fleet';
import { toast } from '../kit/toasts';
import { show } from './navigation';

export function followHost(event: AppEvent): void {
  if (event.type === 'repository') takeReading(event.repository);
  if (event.type === 'settings_changed') void readAgain('settings', 'fleet', 'openers', 'pull_requests');
  if (event.type === 'show') show(event);
  if (event.type === 'command' && isCommandName(event.command)) runCommand(event.command);
  if (event.type === 'notice') toast({ kind: 'notice', message: event.message });
}
