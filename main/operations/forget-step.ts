import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { count } from '../../shared/text';
import { lstatIfPresent } from '../system/files';
import { RECORD_FILE, type StoredRecord, writeRecord } from '../sets/record';
import type { DraftItem, Run } from './operation';

/** Records to delete or, in an undo, to write again. Git's own registrations stay. */
export interface RecordChange {
  records: { adminDir: string; record: StoredRecord }[];
  restores?: boolean;
}

export type ForgetItem = DraftItem & { change: RecordChange };

/** It is safe to repeat. */
export function changeRecords({ records, restores }: RecordChange): string {
  for (const { adminDir, record } of records) {
    if (!restores) rmSync(join(adminDir, RECORD_FILE), { force: true });
    else if (lstatIfPresent(adminDir)) writeRecord(adminDir, record);
  }
  return `${restores ? 'Wrote back' : 'Dropped'} ${count(records.length, 'record')}.`;
}

export async function forgetItems(items: ForgetItem[], run: Run): Promise<void> {
  for (const item of items) {
    await run.step(item, item.change, async () => ({ message: changeRecords(item.change) }), 'forget');
  }
}
