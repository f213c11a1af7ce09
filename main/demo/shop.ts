import type { Edits } from './stage';

export const FIRST_FILES: Edits = {
  '.gitignore': 'node_modules/\n.env\n.ai/local/\n.claude/worktrees/\n',
  'README.md': '# Shop\n\nA small web shop: a catalog, a cart and a chekout.\n',
  'package.json': '{\n  "name": "shop",\n  "version": "1.4.0",\n  "private": true,\n  "type": "module"\n}\n',
  'src/catalog.ts': `export interface Product {
  id: string;
  name: string;
  cents: number;
}

export function page(products: Product[], number: number, size = 20): Product[] {
  return products.slice(number * size, number * size + size + 1);
}
`,
  'src/cart.ts': `import type { Product } from './catalog';

export interface Line {
  product: Product;
  quantity: number;
}

export function add(cart: Line[], product: Product): Line[] {
  const line = cart.find((entry) => entry.product.id === product.id);
  if (!line) return [...cart, { product, quantity: 1 }];
  return cart.map((entry) => (entry === line ? { ...line, quantity: line.quantity + 1 } : entry));
}
`,
  'src/price.ts': `import type { Line } from './cart';
import { shipping } from './shipping';

export function subtotal(cart: Line[]): number {
  return cart.reduce((sum, line) => sum + line.product.cents * line.quantity, 0);
}

export function total(cart: Line[]): number {
  const goods = subtotal(cart);
  return goods + shipping(goods);
}

/** An amount as the customer reads it. */
export function format(cents: number): string {
  return '$' + (cents / 100).toFixed(2);
}
`,
  'src/shipping.ts': `export function shipping(goods: number): number {
  return goods === 0 ? 0 : 495;
}
`,
  'src/checkout.ts': `export interface Address {
  street: string;
  city: string;
  postcode: string;
}

export function problems(address: Address): string[] {
  const found: string[] = [];
  if (!address.postcode) found.push('Enter a postcode.');
  return found;
}

export const STEPS = ['cart', 'address', 'payment'];
`,
  'styles/shop.css': 'body {\n  color: #1c1c1e;\n  background: #ffffff;\n}\n',
};

/** A source file that exports one function. */
export function exporting(signature: string, ...body: string[]): string {
  return `export function ${signature} {\n${body.map((line) => `  ${line}\n`).join('')}}\n`;
}
