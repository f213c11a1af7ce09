type Point = [x: number, y: number];
type Stroke = Point[];

/** Angles are in degrees, clockwise from three o'clock. */
function arc([x, y]: Point, [width, height]: Point, from: number, to: number): Stroke {
  return Array.from({ length: 17 }, (_, step) => {
    const angle = ((from + ((to - from) * step) / 16) * Math.PI) / 180;
    return [x + width * Math.cos(angle), y + height * Math.sin(angle)];
  });
}

// The main process has no canvas and no fonts, so each digit is one pen stroke in a box of 1 by 2.
// prettier-ignore
const DIGITS: Stroke[] = [
  [...arc([0.5, 0.55], [0.5, 0.55], 180, 360), ...arc([0.5, 1.45], [0.5, 0.55], 0, 180), [0, 0.55]],
  [[0.1, 0.4], [0.65, 0], [0.65, 2]],
  [...arc([0.5, 0.5], [0.5, 0.5], 180, 390), [0, 2], [1, 2]],
  [...arc([0.48, 0.48], [0.47, 0.48], 200, 450), ...arc([0.48, 1.48], [0.52, 0.52], 270, 520)],
  [[0.78, 2], [0.78, 0], [-0.05, 1.45], [1.05, 1.45]],
  [[0.9, 0], [0.15, 0], ...arc([0.48, 1.38], [0.52, 0.62], 220, 510)],
  [[0.72, 0], ...arc([0.5, 1.42], [0.5, 0.58], 205, 565)],
  [[0, 0], [1, 0], [0.3, 2]],
  [...arc([0.5, 0.46], [0.44, 0.46], 90, 450), ...arc([0.5, 1.46], [0.5, 0.54], 270, 630)],
  [[0.28, 2], ...arc([0.5, 0.58], [0.5, 0.58], 25, 385)],
];

// prettier-ignore
const BRANCH: Stroke[] = [
  [[0.34, 0.22], [0.34, 0.78]],
  [[0.68, 0.36], ...arc([0.48, 0.4], [0.2, 0.18], 0, 90), [0.34, 0.58]],
  arc([0.34, 0.25], [0.04, 0.04], 0, 360), arc([0.34, 0.75], [0.04, 0.04], 0, 360), arc([0.68, 0.32], [0.04, 0.04], 0, 360),
];

/** By the number of digits, as shares of the picture's side. */
const LETTERING = [
  { width: 0.3, height: 0.54, gap: 0, pen: 0.125 },
  { width: 0.23, height: 0.5, gap: 0.18, pen: 0.11 },
  { width: 0.165, height: 0.46, gap: 0.14, pen: 0.085 },
];
const HIGHEST_COUNT = 999;

type Colour = [blue: number, green: number, red: number];
const QUIET = { tile: [0x78, 0x6b, 0x66] as Colour, ink: [0xff, 0xff, 0xff] as Colour };
const URGENT = { tile: [0x24, 0xb2, 0xff] as Colour, ink: [0x00, 0x13, 0x1f] as Colour };

function lettering(count: number): { strokes: Stroke[]; pen: number } {
  if (count === 0) return { strokes: BRANCH, pen: 0.095 };
  const digits = [...String(Math.min(count, HIGHEST_COUNT))].map(Number);
  const { width, height, gap, pen } = LETTERING[digits.length - 1]!;
  const left = (1 - digits.length * (width + gap) + gap) / 2;
  const strokes = digits.map((digit, place) =>
    DIGITS[digit]!.map(([x, y]): Point => [left + place * (width + gap) + x * width, 0.5 + ((y - 1) * height) / 2]),
  );
  return { strokes, pen };
}

/** How much of each pixel the pen covers. It holds up the main process, so a segment visits only the pixels near it. */
function inkOf(count: number, side: number): Float64Array {
  const { strokes, pen } = lettering(count);
  const inked = new Float64Array(side * side);
  const near = (a: number, b: number): [first: number, end: number] => [
    Math.max(0, Math.floor((Math.min(a, b) - pen / 2) * side) - 1),
    Math.min(side, Math.ceil((Math.max(a, b) + pen / 2) * side) + 1),
  ];
  const segments = strokes.flatMap((stroke) => stroke.slice(1).map((to, i) => [stroke[i]!, to] as const));
  for (const [[fromX, fromY], [toX, toY]] of segments) {
    const [alongX, alongY] = [toX - fromX, toY - fromY];
    const [[left, right], [top, bottom]] = [near(fromX, toX), near(fromY, toY)];
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const x = (column + 0.5) / side - fromX;
        const y = (row + 0.5) / side - fromY;
        const share = clamp((x * alongX + y * alongY) / (alongX ** 2 + alongY ** 2) || 0);
        const distance = Math.sqrt((x - share * alongX) ** 2 + (y - share * alongY) ** 2);
        const pixel = row * side + column;
        inked[pixel] = Math.max(inked[pixel]!, clamp((pen / 2 - distance) * side + 0.5));
      }
    }
  }
  return inked;
}

function clamp(share: number): number {
  return Math.min(1, Math.max(0, share));
}

/**
 * A rounded tile with the count on it, or a branch when nothing is urgent, as premultiplied BGRA.
 * A stencil is black with the ink cut out, for a menu bar that colours its icons itself.
 */
export function drawTrayPicture(count: number, side: number, stencil = false): Buffer {
  const inked = inkOf(count, side);
  const { tile, ink } = count > 0 ? URGENT : QUIET;
  const corner = 0.22;
  const pastCorner = (place: number): number => Math.max(0, Math.abs((place + 0.5) / side - 0.5) - 0.5 + corner);
  const pixels = Buffer.alloc(side * side * 4);
  for (let pixel = 0; pixel < side * side; pixel++) {
    const tiled = clamp(
      (corner - Math.hypot(pastCorner(pixel % side), pastCorner(Math.floor(pixel / side)))) * side + 0.5,
    );
    const cover = inked[pixel]!;
    pixels[pixel * 4 + 3] = 255 * tiled * (stencil ? 1 - cover : 1);
    if (stencil) continue;
    for (let i = 0; i < 3; i++) pixels[pixel * 4 + i] = (tile[i]! + (ink[i]! - tile[i]!) * cover) * tiled;
  }
  return pixels;
}
