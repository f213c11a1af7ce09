import { basename, dirname, join, resolve } from 'node:path';
import { AgentwtError } from '../../shared/errors';
import type { MigrationStep } from '../../shared/migration';
import { newEntryId } from '../archive/manifest';
import { removeEmptyParents } from '../archive/moves';
import { type Stored, storeEntry } from '../archive/store';
import { readGitFile } from '../git/git-dirs';
import { readIgnored } from '../git/ignored-list';
import type { Inventory } from '../inventory/inventory';
import type { Outcome, Run, Step } from '../operations/operation';
import { isInside } from '../system/files';
import { volumeOf } from '../system/mounts';
import type { Contents } from './contents';
import { carryEnvrcApproval, describeEnvrc, type EnvrcTrust, readEnvrcTrust } from './envrc';
import { findPointers } from './find-pointers';
import { differencesBetween, digestTree, takeFingerprint } from './fingerprint';
import { bindHooksPath, describeHooks } from './hooks-path';
import { advance, copyToDraft, disconnect, type Hop } from './hop';
import { type Leg, type Route, temporaryPath } from './routes';

export interface Traveller extends Route {
  label: string;
  adminDir: string;
}

/** The journalled intent of a convoy. Each hop is added before it starts. */
export interface ConvoyIntent {
  commonDir: string;
  container: string;
  travellers: (Traveller & { trust?: EnvrcTrust })[];
  hops: Hop[];
  /** The entry that takes the originals of copies. */
  archiveId: string;
  /** Set once it has failed, so that a crash on the way back cannot finish it. */
  retreating?: boolean;
}

/** What was seen of each worktree on its way, by admin dir. */
export type Logbook = Map<string, Partial<Pick<MigrationStep, 'before' | 'after' | 'differences' | 'envrc' | 'hooks'>>>;

export interface Journey {
  inventory: Inventory;
  container: string;
  logbook: Logbook;
  run: Pick<Run, 'emit' | 'signal'>;
  /** Throws if the worktree may no longer move. */
  guard(traveller: Traveller): Promise<void>;
}

export function crossesDevices({ from, to }: Route): boolean {
  return volumeOf(dirname(from)) !== volumeOf(dirname(to));
}

export function intentOf({ inventory, container }: Journey, travellers: Traveller[]): ConvoyIntent {
  return {
    commonDir: inventory.repo.commonDir,
    container,
    travellers: travellers.map(({ label, adminDir, from, to }) => ({ label, adminDir, from, to })),
    hops: [],
    archiveId: newEntryId(),
  };
}

async function planHop({ route, from, to, siding }: Leg<Traveller & { contents: Contents }>): Promise<Hop> {
  const hop = {
    from,
    to,
    adminDir: route.adminDir,
    pointers: await findPointers(from, [{ from, to }], route.contents),
  };
  if (!crossesDevices(hop)) return hop;
  const leadsOut = (folder: string): boolean => !isInside(resolve(folder, readGitFile(folder) ?? '.'), from);
  const copy = {
    draft: temporaryPath(dirname(to), '.agentwt-copy'),
    original: temporaryPath(siding, `${basename(route.from)}-before-move`),
    gitFiles: route.contents.checkouts.filter((name) => leadsOut(join(from, name))).map((name) => join(name, '.git')),
    ignored: (await readIgnored({ cwd: from })).filter((path) => path.endsWith('/')),
  };
  return { ...hop, copy };
}

function verificationFailure(label: string, differences: string[]): AgentwtError {
  const message = `${label} was not the same after the move: ${differences.join(', ')} differed.`;
  return new AgentwtError('worktree.migration_verification_failed', message, 'Stop whatever writes there, then retry.');
}

export function copiesOf({ hops }: ConvoyIntent): NonNullable<Hop['copy']>[] {
  return hops.flatMap(({ copy }) => copy ?? []);
}

export async function archiveOriginals(intent: ConvoyIntent, inventory: Inventory): Promise<Stored | undefined> {
  const loose = copiesOf(intent).map(({ original, ignored }) => ({ path: original, ignored }));
  if (loose.length === 0) return undefined;
  const label = intent.travellers.map((traveller) => traveller.label).join(', ');
  const summary = 'The original of a worktree that was copied to another device. It comes back as a plain folder.';
  return storeEntry(intent.archiveId, { operation: 'migrate', label, summary, members: [{ inventory, label }], loose });
}

/** What follows a verified move. It is safe to repeat. */
export async function settleIn(
  intent: ConvoyIntent,
  { repo }: Inventory,
  stored: Stored | undefined,
  logbook: Logbook,
): Promise<void> {
  for (const [i, { original, gitFiles }] of copiesOf(intent).entries()) {
    disconnect(stored!.manifest.loose[i]!.to, gitFiles);
    removeEmptyParents(original, intent.container);
  }
  for (const { adminDir, from, to, trust } of intent.travellers.filter((one) => one.from !== one.to)) {
    const [envrc, hooks] = await Promise.all([carryEnvrcApproval(repo.path, to, trust), bindHooksPath(repo, to, from)]);
    logbook.set(adminDir, { ...logbook.get(adminDir), envrc, hooks });
  }
}

export function describeArrival(intent: ConvoyIntent, { adminDir, to }: Traveller, logbook: Logbook): Outcome {
  const { envrc, hooks } = logbook.get(adminDir) ?? {};
  const copied = intent.hops.some((hop) => hop.adminDir === adminDir && hop.copy);
  const sentences = [
    copied ? `Copied to ${to}. The original is in the archive.` : `Moved to ${to}.`,
    envrc && describeEnvrc(envrc),
    hooks && describeHooks(hooks),
  ];
  return { message: sentences.filter(Boolean).join(' '), path: to, ...(copied && { archive_id: intent.archiveId }) };
}

/** Moves and verifies each leg. If it throws, `recoverConvoy` takes everything back. */
export async function driveConvoy(
  legs: Leg<Traveller & { contents: Contents }>[],
  intent: ConvoyIntent,
  step: Pick<Step<ConvoyIntent>, 'update'>,
  { inventory, container, logbook, run, guard }: Journey,
): Promise<void> {
  const repo = { ...inventory.repo, signal: undefined };
  const travel = async (leg: (typeof legs)[number]): Promise<void> => {
    const traveller = intent.travellers.find(({ adminDir }) => adminDir === leg.route.adminDir)!;
    const { label, adminDir } = traveller;
    if (!intent.hops.some((hop) => hop.adminDir === adminDir)) {
      const [before, trust] = await Promise.all([takeFingerprint(repo, leg.from, adminDir), readEnvrcTrust(leg.from)]);
      logbook.set(adminDir, { before });
      traveller.trust = trust;
    }
    const log = logbook.get(adminDir)!;
    const hop = await planHop(leg);
    intent.hops.push(hop);
    await step.update(intent);

    let copied: string | undefined;
    if (hop.copy) {
      run.emit({ type: 'progress', message: `Copying ${label} to another device` });
      await copyToDraft(hop.from, hop.copy.draft, run.signal);
      run.emit({ type: 'progress', message: `Comparing the copy of ${label} with its original` });
      copied = await digestTree(hop.copy.draft);
      log.before!.tree_manifest_digest = await digestTree(hop.from);
      log.differences = differencesBetween(log.before!, { ...log.before!, tree_manifest_digest: copied });
      if (log.differences.length > 0) throw verificationFailure(label, log.differences);
    }
    if (hop.from === traveller.from) await guard(traveller);
    await advance(hop, container);
    if (hop.to !== traveller.to) return;
    const tree = copied ?? log.before!.tree_manifest_digest;
    log.after = { ...(await takeFingerprint(repo, hop.to, adminDir)), tree_manifest_digest: tree };
    log.differences = differencesBetween(log.before!, log.after);
    if (log.differences.length > 0) throw verificationFailure(label, log.differences);
  };

  try {
    for (const leg of legs) await travel(leg);
  } catch (error) {
    await step.update({ ...intent, retreating: true }).catch(() => {});
    throw error;
  }
  await settleIn(intent, inventory, await archiveOriginals(intent, inventory), logbook);
}
