import type { NamedRepository } from '../../../../shared/fleet';
import type { Block } from '../view';

export function view({ name, path }: NamedRepository): Block[] {
  return [`No longer watching ${name}. It is left as it is, at ${path}`];
}
