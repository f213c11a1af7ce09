import { toErrorBody } from '../../shared/errors';
import { call, desktop } from '../host/calls';
import { closeDialog, openDialog } from '../kit/Dialog';
import { toast, toastFailure } from '../kit/toasts';
import { PathDialog } from './PathDialog';
import { ScanDialog } from './ScanDialog';
import { watchRepository } from './watch';

async function askForFolder(title: string, verb: string, take: (path: string) => Promise<void>): Promise<void> {
  const picker = desktop();
  if (!picker) return openDialog(<PathDialog title={title} verb={verb} take={take} />);
  const path = await picker.pickFolder();
  if (path) await take(path).catch(toastFailure);
}

export function addRepository(): void {
  void askForFolder('Add a repository', 'Add', (path) => watchRepository(path).then(closeDialog));
}

export function scanFolder(): void {
  void askForFolder('Scan a folder for repositories', 'Scan', async (path) => openDialog(<ScanDialog path={path} />));
}

/** A dropped folder that is no repository is scanned for some. */
export function takeDropped(files: File[]): void {
  const host = desktop();
  if (!host) return addRepository();
  for (const path of files.map((file) => host.pathOfDropped(file))) {
    watchRepository(path).catch((error: unknown) => {
      if (toErrorBody(error).code === 'not_a_repository') openDialog(<ScanDialog path={path} />);
      else toastFailure(error);
    });
  }
}

export async function openDemo(): Promise<void> {
  const hideWork = toast({ kind: 'working', message: 'Building the demo repository…' });
  await call('demo', {})
    .then(({ path }) => watchRepository(path))
    .catch(toastFailure);
  hideWork();
}
