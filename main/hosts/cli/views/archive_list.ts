import { basename } from 'node:path';
import type { ArchiveEntry, ArchiveList } from '../../../../shared/archive';
import { formatBytes } from '../../../../shared/bytes';
import { ageOf } from '../../../../shared/duration';
import { count } from '../../../../shared/text';
import { findingSection } from '../layout-lines';
import { type Block, joined, type Line, toned } from '../view';

function sizeOf(bytes: number | null | undefined): Line | undefined {
  return bytes === null ? toned('warn', '?') : bytes ? formatBytes(bytes) : undefined;
}

function contentsOf({ members, loose, slimmed }: ArchiveEntry): string {
  const folders = members.filter(({ files }) => files).length;
  const parts = [
    folders > 0 && (folders > 1 ? count(folders, 'worktree') : 'worktree'),
    members.some(({ worktree, files }) => worktree && !files) && 'registration',
    members.some(({ branch_deleted, worktree }) => branch_deleted || !worktree) && 'branch',
    loose.length > 0 && 'files',
    slimmed.length > 0 && 'slimmed',
  ];
  return parts.filter(Boolean).join(', ');
}

export function view({ entries, history_bytes: history, findings }: ArchiveList): Block[] {
  if (entries.length === 0) return ['The archive is empty.', ...findingSection(findings)];
  const total = (key: 'bytes' | 'rebuildable_bytes'): number =>
    entries.reduce((sum, entry) => sum + (entry[key] ?? 0), 0);
  const repositories = entries.map(({ members }) => [...new Set(members.map(({ repo }) => basename(repo)))].join(', '));
  const areMixed = new Set(repositories).size > 1;
  return [
    joined([
      toned('strong', count(entries.length, 'entry', 'entries')),
      history !== undefined && formatBytes(total('bytes') + history),
      total('rebuildable_bytes') > 0 && `${formatBytes(total('rebuildable_bytes'))} of it rebuildable`,
    ]),
    '',
    {
      columns: [
        { title: 'Id' },
        { title: 'Repository', cut: 'end' },
        { title: 'Name', cut: 'end' },
        { title: 'Holds', cut: 'end' },
        { title: 'Age', align: 'right' },
        { title: 'Size', align: 'right' },
        { title: 'Rebuildable', align: 'right' },
      ],
      rows: entries.map((entry, i) => [
        toned('quiet', entry.id),
        areMixed && repositories[i],
        entry.label,
        contentsOf(entry),
        ageOf(entry.created_at),
        sizeOf(entry.bytes),
        sizeOf(entry.rebuildable_bytes),
      ]),
    },
    '',
    toned('quiet', 'Next: agentwt archive restore, slim or purge, with an id or a name'),
    ...findingSection(findings),
  ];
}
