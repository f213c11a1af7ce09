import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Settings } from '../../shared/settings';
import { fromHome, listFolder } from '../system/files';
import { resolvedPath } from '../topology/layout';

export function codexHome(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), '.codex'));
}

export function defaultClaudeProfile(): string {
  return join(homedir(), '.claude');
}

function profilesIn(folder: string): string[] {
  // Looking into every folder of a home makes macOS ask for permissions.
  const isCandidate = (name: string): boolean => folder !== homedir() || /claude/i.test(name);
  try {
    const candidates = listFolder(folder).filter(isCandidate);
    return candidates.map((name) => join(folder, name)).filter((path) => existsSync(join(path, 'sessions')));
  } catch {
    // Nothing says that a folder which we may not list holds a profile.
    return [];
  }
}

/** The default profile, `CLAUDE_CONFIG_DIR`, the siblings of both, and those that the settings name. */
export function claudeProfiles(settings: Settings): string[] {
  const { CLAUDE_CONFIG_DIR: configured } = process.env;
  const own = [
    defaultClaudeProfile(),
    ...(configured ? [configured[0] === '~' ? fromHome(configured) : resolve(configured)] : []),
  ];
  const siblings = [...new Set(own.map((profile) => dirname(profile)))].flatMap(profilesIn);
  const byRealPath = new Map<string, string>();
  for (const profile of [...own, ...settings.claude_profiles.map(fromHome), ...siblings]) {
    const registry = resolvedPath(join(profile, 'sessions'));
    if (!byRealPath.has(registry)) byRealPath.set(registry, profile);
  }
  return [...byRealPath.values()];
}
