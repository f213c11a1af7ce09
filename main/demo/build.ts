import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { AgentwtError, messageOf } from '../../shared/errors';
import type { CallContext } from '../procedures/handler';
import { dataPath } from '../system/data-folder';
import { listFolder, lstatIfPresent, makePrivateFolder, realPath } from '../system/files';
import { landedWork } from './landed-work';
import { openWork } from './open-work';
import { recordedWork } from './recorded-work';
import { FIRST_FILES } from './shop';
import { AUTHOR, Checkout, Stage } from './stage';
import { strayWork } from './stray-work';

const ANOTHER_FOLDER = 'Name a folder that is empty or does not exist yet.';

function freshFolder(): string {
  makePrivateFolder(dataPath('demo'));
  return mkdtempSync(dataPath('demo', 'shop-'));
}

/** Making `shop` is the claim: of two demos started in one folder, only one gets it. */
function claim(folder: string): void {
  try {
    if (lstatIfPresent(folder) && (!statSync(folder).isDirectory() || listFolder(folder).length > 0)) {
      throw new AgentwtError('folder_not_empty', `${folder} is not an empty folder.`, ANOTHER_FOLDER);
    }
    mkdirSync(folder, { recursive: true });
    mkdirSync(join(folder, 'shop'));
  } catch (error) {
    if (error instanceof AgentwtError) throw error;
    throw new AgentwtError('folder_unusable', `Cannot use ${folder}: ${messageOf(error)}`, ANOTHER_FOLDER);
  }
}

async function openShop(shop: Checkout): Promise<void> {
  const origin = join(shop.stage.folder, 'origin.git');
  shop.stage.hoursAgo(24 * 21);
  await shop.git('init', '--quiet', '--initial-branch=main');
  await shop.git('init', '--quiet', '--initial-branch=main', '--bare', origin);
  // So that merging works in the demo on a machine where git has no identity.
  await shop.git('config', 'user.name', AUTHOR.name);
  await shop.git('config', 'user.email', AUTHOR.email);
  await shop.git('remote', 'add', 'origin', origin);
  await shop.commit('Open the shop', FIRST_FILES);
  await shop.git('push', '--quiet', '--set-upstream', 'origin', 'main');
  await shop.git('remote', 'set-head', 'origin', 'main');
}

/** Builds the demo in `dir`, or in the data folder, and returns the path of its primary checkout. */
export async function buildDemo(dir: string | undefined, { signal, emit }: CallContext): Promise<string> {
  const folder = realPath(dir ?? freshFolder());
  claim(folder);
  const shop = new Checkout(new Stage(folder, signal), join(folder, 'shop'));
  const chapters = [openShop, landedWork, strayWork, openWork, recordedWork];
  try {
    for (const [done, chapter] of chapters.entries()) {
      emit?.({ type: 'progress', message: 'Building the demo', done, total: chapters.length });
      await chapter(shop);
    }
  } catch (error) {
    for (const made of ['shop', 'shop-wt', 'shop-pagination', 'origin.git', 'handbook', 'sets']) {
      rmSync(join(folder, made), { recursive: true, force: true, maxRetries: 3 });
    }
    throw error;
  }
  return shop.path;
}
