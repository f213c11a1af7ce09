import { join } from 'node:path';
import type { ArchiveEntry, ArchiveList } from '../../shared/archive';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { CallContext } from '../procedures/handler';
import { readSettings } from '../settings/store';
import { measureFolder } from '../system/measure';
import { entryFolder, entryIds, type Manifest, readManifest } from './manifest';
import { measureEntry } from './sizes';

/** Newest first. An entry that cannot be read hides no other. */
function readCatalogue(commonDir?: string): { manifests: Manifest[]; findings: string[] } {
  const findings: string[] = [];
  const manifests = entryIds().flatMap((id) => {
    try {
      return readManifest(id) ?? [];
    } catch (error) {
      findings.push(messageOf(error));
      return [];
    }
  });
  return {
    manifests: manifests
      .filter(({ locks }) => !commonDir || locks.includes(commonDir))
      .sort((a, b) => b.created_at.localeCompare(a.created_at) || b.id.localeCompare(a.id)),
    findings,
  };
}

function findEntry(name: string, commonDir: string | undefined): Manifest {
  const exact = entryIds().includes(name) ? readManifest(name) : undefined;
  const matches = exact ? [exact] : readCatalogue(commonDir).manifests.filter(({ label }) => label === name);
  if (matches.length === 1) return matches[0]!;
  const remedy = 'Run `agentwt archive list`, and name an entry by its id.';
  if (matches.length === 0) throw new AgentwtError('not_found', `The archive has no entry ${name}.`, remedy);
  throw new AgentwtError('ambiguous_target', `${name} could mean ${matches.map(({ id }) => id).join(' or ')}.`, remedy);
}

/** By id, or by a label that only one entry of the repository has. */
export function findEntries(names: string[], commonDir: string | undefined): Manifest[] {
  return [...new Map(names.map((name) => findEntry(name, commonDir)).map((entry) => [entry.id, entry])).values()];
}

function present({ id, created_at, operation, label, summary, members, loose, slimmed }: Manifest): ArchiveEntry {
  return {
    id,
    created_at,
    operation,
    label,
    summary,
    path: entryFolder(id),
    members: members.map((member) => ({
      label: member.label,
      repo: member.repo,
      worktree: member.worktree,
      files: member.folder?.to,
      branch: member.branch?.name,
      branch_deleted: member.branch?.delete ?? false,
      head: member.head,
      diff: join(member.part, 'changes.diff'),
    })),
    loose: loose.map(({ from }) => from),
    slimmed,
  };
}

export async function listArchive(
  commonDir: string | undefined,
  sizes: boolean,
  context: CallContext,
): Promise<ArchiveList> {
  const { manifests, findings } = readCatalogue(commonDir);
  const entries = manifests.map(present);
  if (!sizes) return { entries, findings };
  const { rebuildable } = await readSettings();
  for (const [i, manifest] of manifests.entries()) {
    context.emit?.({ type: 'progress', message: 'Measuring the archive', done: i, total: manifests.length });
    const size = await measureEntry(manifest, rebuildable, context.signal);
    Object.assign(entries[i]!, { bytes: size?.bytes ?? null, rebuildable_bytes: size?.rebuildableBytes ?? null });
    if (!size) findings.push(`The files of ${manifest.id} are not there. Is their device mounted?`);
  }
  let historyBytes = 0;
  for (const store of new Set(manifests.flatMap(({ members }) => members.flatMap(({ history }) => history ?? [])))) {
    historyBytes += (await measureFolder(store, { signal: context.signal })).bytes;
  }
  return { entries, history_bytes: historyBytes, findings };
}
