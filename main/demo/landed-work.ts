import { exporting } from './shop';
import type { Checkout } from './stage';

async function fastForwarded(shop: Checkout): Promise<void> {
  const typo = await shop.start('fix/readme-typo');
  await typo.commit('Spell checkout properly', { 'README.md': ['chekout', 'checkout'] });
  await shop.git('merge', '--quiet', '--ff-only', 'fix/readme-typo');
}

/** The trunk rewrites its lines afterwards, so that only the landing commit proves it. */
async function squashed(shop: Checkout): Promise<void> {
  const login = await shop.start('claude/login');
  await login.commit('Add sessions', {
    'src/session.ts': exporting('expiry(now: number): number', 'return now + 30 * 60_000;'),
  });
  await login.commit('Check the login form', {
    'src/login.ts': exporting('isEmail(text: string): boolean', 'return /^\\S+@\\S+$/.test(text);'),
  });
  await login.git('push', '--quiet', '--set-upstream', 'origin', 'claude/login');
  login.write({ 'node_modules/cookie/index.js': '// An installed package.\n'.repeat(8000), '.env': 'PORT=3001\n' });
  await shop.squash('claude/login', 'Let customers log in (#41)');
  await shop.git('push', '--quiet', '--delete', 'origin', 'claude/login');
  await shop.commit('Keep sessions for a day', { 'src/session.ts': ['30 * 60_000', '24 * 3_600_000'] });
}

async function mergedWithNoise(shop: Checkout): Promise<void> {
  const emails = await shop.start('claude/order-emails');
  await emails.commit('Confirm orders by email', {
    'src/email.ts': exporting('subject(order: string): string', "return 'Your order ' + order;"),
  });
  emails.write({ '.idea/workspace.xml': '<project version="4" />\n', '.DS_Store': '\n' });
  await shop.git('merge', '--quiet', '--no-ff', '--no-edit', 'claude/order-emails');
}

async function rebased(shop: Checkout): Promise<void> {
  const stock = await shop.start('codex/stock-levels');
  await stock.commit('Count what is in stock', {
    'src/stock.ts': exporting('inStock(units: number): boolean', 'return units > 0;'),
  });
  await stock.commit('Warn when stock runs low', {
    'src/low-stock.ts': exporting('isLow(units: number): boolean', 'return units < 5;'),
  });
  await shop.commit('Release 1.5.0', { 'package.json': ['1.4.0', '1.5.0'] });
  await shop.git('cherry-pick', 'main..codex/stock-levels');
}

async function reverted(shop: Checkout): Promise<void> {
  const oneClick = await shop.start('claude/one-click-buy');
  await oneClick.commit('Skip the address step', { 'src/checkout.ts': ["'cart', 'address', ", "'cart', "] });
  await shop.squash('claude/one-click-buy', 'Buy in one click (#47)');
  await shop.git('revert', '--no-edit', 'HEAD');
}

async function partlyPicked(shop: Checkout): Promise<void> {
  const wishlist = await shop.start('claude/wishlist');
  await wishlist.commit('Save products for later', {
    'src/wishlist.ts': exporting('save(list: string[], id: string): string[]', 'return [...new Set([...list, id])];'),
  });
  await wishlist.commit('Share a wishlist by link', {
    'src/share.ts': exporting('link(list: string[]): string', "return '/wishlist?ids=' + list.join(',');"),
  });
  await shop.git('cherry-pick', 'claude/wishlist~');
}

async function landedButAbandoned(shop: Checkout): Promise<void> {
  const invoices = await shop.start('claude/invoices');
  await invoices.commit('Number the invoices', {
    'src/invoice.ts': exporting('invoiceNumber(serial: number): string', "return 'INV-' + serial;"),
  });
  await shop.squash('claude/invoices', 'Send invoices (#52)');
  invoices.write({
    'src/invoice.ts': ['+ serial', "+ String(serial).padStart(6, '0')"],
    'src/credit-note.ts': exporting('creditNumber(serial: number): string', "return 'CN-' + serial;"),
  });
}

/** One worktree for each way in which work reaches the trunk, or partly does. */
export async function landedWork(shop: Checkout): Promise<void> {
  const story = [fastForwarded, squashed, mergedWithNoise, rebased, reverted, partlyPicked, landedButAbandoned];
  for (const [i, episode] of story.entries()) {
    shop.stage.hoursAgo(24 * (16 - 2 * i));
    await episode(shop);
  }
}
