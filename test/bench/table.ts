// npm run bench -- table FILE.json…
// The targets and the table of several runs together, from what each wrote to --out.
import { readFileSync } from 'node:fs';
import { markdownTable, printTargets } from './support/report';

const files = process.argv.slice(2);
if (files.length === 0) throw new Error('Usage: table FILE.json…');
const results = files.map((file) => JSON.parse(readFileSync(file, 'utf8')));
if (new Set(results.map(({ commit }) => commit)).size > 1) throw new Error('These runs were on different histories.');
const figures = results.flatMap((result) => result.figures);
printTargets(figures);
console.log(`\n${markdownTable(figures)}`);
