import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { ROOT } from '../../../main/hosts/launch/project.mjs';
import { CLI } from '../../support/cli';
import { sandbox } from '../../support/isolate';

/** A built checkout of the product. */
export interface Build {
  /** Only where two are compared. */
  side?: 'before' | 'after';
  root: string;
  cli: string;
  env: Record<string, string>;
}

export const THIS_BUILD: Build = { root: ROOT, cli: CLI, env: {} };

let homes = 0;

/** The same build with an empty data folder, and so an empty cache. */
export function afresh(build: Build): Build {
  return { ...build, env: { AGENTWT_HOME: join(sandbox(), `data-${homes++}`) } };
}

/** This checkout, after the one in `before` if there is one. */
export function buildsToTime(before?: string): Build[] {
  if (!before) return [THIS_BUILD];
  const cli = resolve(before, relative(ROOT, CLI));
  assert(existsSync(cli), `${cli} is missing. Run \`npm run build\` in ${before}.`);
  return [
    { side: 'before', root: resolve(before), cli, env: {} },
    { ...THIS_BUILD, side: 'after' },
  ];
}
