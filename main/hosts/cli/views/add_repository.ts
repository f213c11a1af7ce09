import type { NamedRepository } from '../../../../shared/fleet';
import type { Block } from '../view';

export function view({ name, path }: NamedRepository): Block[] {
  return [`Watching ${name} at ${path}`];
}
