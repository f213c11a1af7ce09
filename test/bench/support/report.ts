import { onPulls } from '../parts/pulls';
import { COMMITS } from '../parts/status';
import { printTarget } from './timing';
import { type Figure, INTERFACES } from './trials';

const distinct = <Value>(values: Value[]) => [...new Set(values)];
const sizesOf = (figures: Figure[]) => distinct(figures.flatMap(({ size }) => size ?? [])).sort((a, b) => a - b);
const rounded = (value: number) =>
  value.toLocaleString('en', {
    maximumSignificantDigits: 3,
    maximumFractionDigits: 0,
    roundingPriority: 'lessPrecision',
  });

function targetsOf(figures: Figure[], side: Figure['side']) {
  const own = figures.filter(
    (figure) => [undefined, side].includes(figure.side) && ['cli', 'git'].includes(figure.via),
  );
  const cost = (name: string, size?: number, key = 'wallMs'): number =>
    own.findLast((figure) => figure.name === name && figure.size === size)?.[key] ?? NaN;
  // A target whose figures were not taken is passed over.
  const target: typeof printTarget = (what, ratio, bound) => Number.isNaN(ratio) || printTarget(what, ratio, bound);

  const floor = cost('baseline floor', 48);
  const peers = cost('baseline list', 48) + cost('baseline pairs', 48);
  target('cold status of 48, as fast as list and pairs', peers / cost('status, cold', 48), { atLeast: 5 });
  target('warm status of 48, as long as the floor', cost('status, warm', 48) / floor, { atMost: 2 });
  for (const name of ['check', 'check, cold'])
    target(`${name}, on the most contested file, as long as the floor`, cost(name, 48) / floor, { atMost: 1.5 });
  const verdicts = cost(onPulls(200, 'baseline list')) / cost(onPulls(200, 'cold'));
  target('verdicts on 200 pull requests, as fast as list', verdicts, { atLeast: 30 });

  const sizes = sizesOf(own);
  for (const [i, large] of sizes.slice(1).entries()) {
    const small = sizes[i];
    // Twelve times the cost for ten times the worktrees.
    const bound = { atMost: Number(((12 * large) / (10 * small)).toFixed(2)) };
    for (const name of ['status, cold', 'status, warm']) {
      for (const [what, key] of Object.entries({ time: 'wallMs', memory: 'peakMb' }))
        target(
          `${name}: ${what} from ${small} to ${large} worktrees`,
          cost(name, large, key) / cost(name, small, key),
          bound,
        );
    }
  }
  for (const size of sizes) {
    for (const name of Object.values(COMMITS)) {
      const [share, warm] = [name, 'status, warm'].map((one) =>
        Math.round((100 * cost(one, size)) / cost('status, cold', size)),
      );
      if (!Number.isNaN(share))
        console.log(`        ${name}, among ${size}: ${share}% of a cold run (with no commit: ${warm}%)`);
    }
  }
}

export function printTargets(figures: Figure[]) {
  const sides = distinct(figures.flatMap(({ side }) => side ?? []));
  for (const side of sides.length > 0 ? sides : [undefined]) {
    console.log(`\nTargets${side ? `, ${side}` : ''}`);
    targetsOf(figures, side);
  }
}

/** A line for each feature, a column for each interface, and in a cell each size. */
export function markdownTable(timed: Figure[]) {
  const memory = timed.filter(({ name, peakMb }) => name === 'status, cold' && peakMb);
  const figures = [
    ...timed,
    ...memory.map((figure) => ({ ...figure, name: 'status, cold: peak MB', wallMs: figure.peakMb! })),
  ];
  const sizes = sizesOf(figures);
  const columns = Object.keys(INTERFACES).filter((via) => figures.some((figure) => figure.via === via));
  const cell = (name: string, via: string) => {
    const own = figures.filter((figure) => figure.name === name && figure.via === via);
    const at = (size?: number) => {
      const sides = ['before', 'after', undefined].flatMap(
        (side) => own.findLast((one) => one.size === size && one.side === side) ?? [],
      );
      return sides.map(({ wallMs }) => rounded(wallMs)).join(' → ') || '–';
    };
    if (own.length === 0) return '';
    return own[0].size === undefined ? at() : sizes.map(at).join(' / ');
  };
  const lines = [
    ['Feature', ...columns.map((via) => INTERFACES[via])],
    ['---', ...columns.map(() => '---')],
    ...distinct(figures.map(({ name }) => name)).map((name) => [name, ...columns.map((via) => cell(name, via))]),
  ];
  const legend = [
    'Milliseconds',
    sizes.length > 0 && `with ${sizes.map((size) => size.toLocaleString('en')).join(' / ')} worktrees`,
    figures.some(({ side }) => side) && 'before → after',
  ];
  return [`${legend.filter(Boolean).join(', ')}.`, '', ...lines.map((cells) => `| ${cells.join(' | ')} |`)].join('\n');
}
