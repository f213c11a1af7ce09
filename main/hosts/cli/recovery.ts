import { existsSync } from 'node:fs';
import { dataPath } from '../../system/data-folder';
import { listFolder } from '../../system/files';
import { print } from './print';
import { paragraph } from './view';

/** Settles what a crash left, and says so on stderr. Its code is loaded only when something is unfinished. */
export async function recoverAtStart(): Promise<void> {
  const pending = dataPath('journal', 'pending');
  if (!existsSync(pending) || listFolder(pending).length === 0) return;
  const reports = await (await import('../../operations/recovery')).recoverInterrupted();
  await print(
    'stderr',
    reports.flatMap((report) => paragraph(report)),
  );
}
