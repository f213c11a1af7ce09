import { exporting } from './shop';
import type { Checkout, Edits } from './stage';

const TOTAL = 'return goods + shipping(goods);';
const FORMAT = "return '$' + (cents / 100).toFixed(2);";
const POSTCODE = "if (!address.postcode) found.push('Enter a postcode.');";

function activeTask(id: string, task: string): Edits {
  const started = new Date(Date.now() - 40 * 60_000).toISOString();
  const record = { id, task, profile: 'default', scope: '[src]', started_at: started, outcome: 'active' };
  const lines = Object.entries(record).map(([key, value]) => `${key}: ${value}\n`);
  return { '.ai/local/state/current.yaml': lines.join('') };
}

async function conflictWithTrunk(shop: Checkout): Promise<void> {
  const free = await shop.start('cursor/free-shipping');
  await free.commit('Ship large orders for free', {
    'src/shipping.ts': ['goods === 0', 'goods === 0 || goods >= 5000'],
  });
  await shop.commit('Follow the new postage rate', { 'src/shipping.ts': ['495', '545'] });
}

/** Tax clashes with both of the others, which agree: the best train leaves tax out. */
async function conflictsInCommits(shop: Checkout): Promise<void> {
  const discounts = await shop.start('claude/discounts');
  await discounts.commit('Read discount codes', {
    'src/discount.ts': exporting('discount(goods: number, percent = 10): number', 'return (goods * percent) / 100;'),
  });
  await discounts.commit('Take the discount off the total', {
    'src/price.ts': [TOTAL, 'return goods - discount(goods) + shipping(goods);'],
  });
  await discounts.git('push', '--quiet', '--set-upstream', 'origin', 'claude/discounts');

  const tax = await shop.start('claude/sales-tax');
  await tax.commit('Charge sales tax', {
    'src/tax.ts': exporting('tax(goods: number): number', 'return Math.round(goods * 0.08);'),
    'src/price.ts': [TOTAL, 'return goods + tax(goods) + shipping(goods);'],
  });
  await tax.commit('Say that prices include tax', { 'src/price.ts': ['.toFixed(2);', ".toFixed(2) + ' incl. tax';"] });

  const currencies = await shop.start('codex/currencies');
  await currencies.commit('Format prices for the locale', {
    'src/price.ts': [FORMAT, "return (cents / 100).toLocaleString(undefined, { style: 'currency', currency: 'USD' });"],
  });
}

async function stack(shop: Checkout): Promise<void> {
  const search = await shop.start('claude/search');
  await search.commit('Search products by name', {
    'src/search.ts': exporting('matches(name: string, query: string): boolean', 'return name.includes(query);'),
  });
  const anyCase = await shop.start('claude/search-any-case', { from: 'claude/search' });
  await anyCase.commit('Ignore letter case in searches', {
    'src/search.ts': ['name.includes(query)', 'name.toLowerCase().includes(query.toLowerCase())'],
  });
}

async function conflictInEdits(shop: Checkout): Promise<void> {
  const lookup = await shop.start('codex/postcode-check');
  await lookup.commit('Reject malformed postcodes', {
    'src/checkout.ts': [POSTCODE, "if (!/^\\d{5}$/.test(address.postcode)) found.push('Enter five digits.');"],
  });
  const form = await shop.start('claude/checkout-form');
  await form.commit('Add a review step', { 'src/checkout.ts': ["'payment']", "'payment', 'review']"] });
  form.write({ 'styles/checkout.css': '.problem {\n  color: #c0392b;\n}\n' });
  await form.git('add', 'styles');
  form.write({
    'src/checkout.ts': [POSTCODE, "if (!address.postcode.trim()) found.push('We need a postcode to deliver.');"],
    'test/checkout.test.ts': "import { test } from 'node:test';\n\ntest.todo('a blank postcode is a problem');\n",
    ...activeTask('t-checkout-form', 'Make the checkout form explain its errors'),
  });
}

/** Merged on the origin, and fetched, but the local trunk has not caught up. */
async function landedOnlyUpstream(shop: Checkout): Promise<void> {
  const cards = await shop.start('claude/gift-cards');
  await cards.commit('Redeem gift cards', {
    'src/gift-card.ts': exporting('redeem(due: number, balance: number): number', 'return Math.max(0, due - balance);'),
  });
  await shop.squash('claude/gift-cards', 'Accept gift cards (#58)');
  await shop.git('push', '--quiet', 'origin', 'main');
  await shop.git('reset', '--quiet', '--hard', 'HEAD~');
  await shop.git('fetch', '--quiet');
}

/** What agents are doing today. */
export async function openWork(shop: Checkout): Promise<void> {
  const story = [
    [26, conflictWithTrunk],
    [7, conflictsInCommits],
    [4, stack],
    [2, landedOnlyUpstream],
    [0.5, conflictInEdits],
  ] as const;
  for (const [hours, episode] of story) {
    shop.stage.hoursAgo(hours);
    await episode(shop);
  }
  (await shop.start('claude/reviews')).write(activeTask('t-reviews', 'Let customers review products'));
}
