import { existsSync } from 'node:fs';
import { readLinuxProcesses } from './linux';
import { NO_SCAN, type ProcessTable } from './table';

export async function readProcessTable(): Promise<ProcessTable> {
  if (process.platform === 'darwin') return (await import('./lsof')).readLsofProcesses();
  return process.platform === 'linux' && existsSync('/proc/self/stat') ? readLinuxProcesses() : NO_SCAN;
}
