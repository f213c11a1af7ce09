import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { exporting } from './shop';
import type { Checkout } from './stage';

async function branchesWithoutWorktrees(shop: Checkout): Promise<void> {
  await shop.git('switch', '--quiet', '--create', 'claude/footer-links', 'main');
  await shop.commit('Link the terms from the footer', { 'src/footer.ts': "export const LINKS = ['/terms'];\n" });
  await shop.git('switch', '--quiet', '--create', 'spike/graphql', 'main');
  await shop.commit('Try a GraphQL schema', { 'schema.graphql': 'type Product {\n  id: ID!\n  name: String!\n}\n' });
  await shop.git('switch', '--quiet', 'main');
  await shop.squash('claude/footer-links', 'Add footer links (#55)');
}

/** Worktrees that are not where they belong, or not what they seem. */
export async function strayWork(shop: Checkout): Promise<void> {
  shop.stage.hoursAgo(72);
  await branchesWithoutWorktrees(shop);

  const site = await shop.start('site-draft', { at: 'shop-wt/gh-pages' });
  await site.git('switch', '--quiet', '--orphan', 'gh-pages');
  await site.commit('Publish the help pages', { 'index.html': '<!doctype html>\n<title>Shop help</title>\n' });
  await shop.git('branch', '--delete', 'site-draft');

  const missing = await shop.start('claude/newsletter');
  await missing.commit('Offer a newsletter', { 'src/newsletter.ts': "export const TOPICS = ['offers', 'news'];\n" });
  rmSync(missing.path, { recursive: true });

  shop.stage.hoursAgo(50);
  await shop.git('worktree', 'add', '--quiet', '--detach', join(shop.stage.folder, 'shop-wt/last-release'), 'main~7');

  const locked = await shop.start('perf/thumbnails');
  await locked.commit('Serve smaller images in lists', {
    'src/images.ts': exporting('thumbnail(id: string): string', "return '/images/' + id + '-160.webp';"),
  });
  await shop.git('worktree', 'lock', '--reason', 'Kept for the load test', locked.path);

  shop.stage.hoursAgo(30);
  const misplaced = await shop.start('fix/pagination', { at: 'shop-pagination' });
  await misplaced.commit('Stop repeating a product on the next page', { 'src/catalog.ts': ['size + 1)', 'size)'] });

  const ephemeral = await shop.start('worktree-dark-mode', { at: 'shop/.claude/worktrees/dark-mode' });
  await ephemeral.commit('Add a dark theme', {
    'styles/dark.css': '@media (prefers-color-scheme: dark) {\n  body {\n    background: #111113;\n  }\n}\n',
  });
}
