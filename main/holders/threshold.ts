import { join } from 'node:path';
import { parseDuration } from '../../shared/duration';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { Threshold } from '../../shared/holders';
import type { Settings } from '../../shared/settings';
import { fieldsOf } from './bounded-files';
import { readYamlIfPresent } from './yaml-files';

const DURATIONS = 'a duration such as 90s, 30m, 12h or 1d';

export function policyPath(primary: string): string {
  return join(primary, '.ai/repo/policy.yaml');
}

function thresholdOf(value: unknown, source: Threshold['source']): Threshold | undefined {
  const declared = typeof value === 'string' ? value.trim() : '';
  const seconds = parseDuration(declared);
  return seconds === undefined ? undefined : { declared, seconds, source };
}

export function settingsThreshold(settings: Settings): Threshold {
  return (
    thresholdOf(settings.stranded_after, 'settings') ?? { declared: 'never', seconds: 2 ** 52, source: 'settings' }
  );
}

async function readPolicyThreshold(path: string): Promise<Threshold | undefined> {
  try {
    const declared = fieldsOf((await readYamlIfPresent(path))?.session).stranded_after;
    if (declared === undefined) return undefined;
    const threshold = thresholdOf(declared, 'session.stranded_after');
    if (threshold) return threshold;
    throw new Error(`session.stranded_after is ${JSON.stringify(declared)}, which is not ${DURATIONS}`);
  } catch (error) {
    const cause = messageOf(error).split('\n', 1)[0]!.replace(/:$/, '');
    throw new AgentwtError('policy_damaged', `Cannot read ${path}: ${cause}.`, 'Correct it, or pass --older-than.');
  }
}

/** From the option, else the repository's policy, else our setting. */
export async function readThreshold(primary: string, settings: Settings, olderThan?: string): Promise<Threshold> {
  if (olderThan === undefined) return (await readPolicyThreshold(policyPath(primary))) ?? settingsThreshold(settings);
  const threshold = thresholdOf(olderThan, 'older_than');
  if (threshold) return threshold;
  throw new AgentwtError('invalid_input', `${JSON.stringify(olderThan)} is not a duration.`, `Give ${DURATIONS}.`);
}
