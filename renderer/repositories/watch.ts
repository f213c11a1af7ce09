import type { NamedRepository } from '../../shared/fleet';
import { show } from '../frame/navigation';
import { call, readAgain } from '../host/calls';
import { toast, toastFailure } from '../kit/toasts';

export async function watchRepository(path: string): Promise<void> {
  const added = await call('add_repository', { path });
  await readAgain('fleet');
  show({ repo: added.path });
}

export function forgetRepository({ path, name }: NamedRepository): void {
  call('forget_repository', { path }).then(() => {
    void readAgain('fleet');
    toast({
      kind: 'done',
      message: `Stopped watching ${name}`,
      detail: 'The repository itself is untouched.',
      action: { label: 'Add again', run: () => void watchRepository(path).catch(toastFailure) },
    });
  }, toastFailure);
}
