// Where a frame's cells lie on the canvas, and which cell becomes which in the next.
//
// A map samples the heap, so it cannot follow one object. Survivors are paired by
// site, in the order in which the collector moves them; that is a true picture
// of where each line's bytes went.
import { sum } from "./format.js";
import { DEAD, FREE, USED } from "./moments.js";

const BLOCK_GAP = 16;
const HEADING = 22;
const FOOTING = 38;

/** @typedef {{x: number, y: number, site: number, state: number, offset: number, space: number, leads: boolean}} Cell */
/** @typedef {{x: number, map: SpaceMap, cells: Cell[]}} Block */
/** @typedef {{pitch: number, bottom: number, height: number, blocks: Block[], cells: Cell[]}} Picture */

/**
 * Lays the spaces side by side. Addresses rise down each column, then to the right.
 * @type {(frame: Frame, width: number) => Picture}
 */
export function layOut(frame, width) {
  const maps = frame.spaces ?? [];
  const rows = width < 560 ? 28 : 18;
  const narrowest = Math.min(64, width / 7);
  const columns = maps.map((m) => Math.ceil(sum((m.runs ?? []).map((run) => run[0])) / rows));
  /** @param {number} step */
  const widths = (step) => columns.map((n) => Math.max(narrowest, n * step));
  const tallest = ((width < 560 ? 0.7 : 0.9) * width * rows) / 768;
  let pitch = tallest;
  while (pitch > 2 && sum(widths(pitch)) + BLOCK_GAP * (maps.length - 1) > width) pitch -= 0.125;
  let x = 0;
  const blocks = maps.map((map, space) => {
    const kinds = (map.runs ?? []).flatMap(([n, site, state]) => Array.from({ length: n }, (_, i) => ({ site, state, first: i === 0 })));
    const cells = kinds.map(({ site, state, first }, i) => ({
      x: x + Math.floor(i / rows) * pitch,
      y: HEADING + (i % rows) * pitch,
      offset: ((i + 0.5) * map.capacity) / kinds.length,
      leads: first || i % rows === 0,
      site, state, space,
    }));
    const block = { x, map, cells };
    x += widths(pitch)[space] + BLOCK_GAP;
    return block;
  });
  const bottom = HEADING + rows * pitch;
  // The height does not follow the pitch, so that the page keeps still as spaces grow.
  return { pitch, bottom, height: Math.ceil(HEADING + rows * tallest + FOOTING), blocks, cells: blocks.flatMap((b) => b.cells) };
}

/**
 * Returns the cell of a picture that covers the same address as one of another.
 * @type {(picture: Picture, cell: Cell) => Cell | undefined}
 */
function sameAddress(picture, cell) {
  const block = picture.blocks[cell.space];
  return block?.cells[Math.floor((cell.offset / block.map.capacity) * block.cells.length)];
}

/** @type {(picture: Picture, cell: Cell) => boolean} */
const inOld = (picture, cell) => Boolean(picture.blocks[cell.space].map.old);

/**
 * A young collection leaves old's dead objects where they were. This shows them so.
 * @type {(marked: Picture, after: Picture) => void}
 */
export function keepOldDead(marked, after) {
  for (const cell of after.cells) {
    const was = sameAddress(marked, cell);
    if (cell.state === USED && inOld(after, cell) && was?.state === DEAD && was.site === cell.site) cell.state = DEAD;
  }
}

/**
 * Pairs each occupied cell after a collection with the one that it came from.
 * @param {Picture} before
 * @param {Picture} after
 * @param {boolean} moving
 * @param {boolean} young
 * @returns {Map<Cell, Cell>}
 */
export function origins(before, after, moving, young) {
  /** @type {(picture: Picture, cell: Cell) => boolean} */
  const pinned = (picture, cell) => !moving || (young && inOld(picture, cell));
  /** @type {(picture: Picture) => Cell[]} */
  const oldFirst = (picture) => picture.cells.toSorted((a, b) => Number(inOld(picture, b)) - Number(inOld(picture, a)));
  const found = new Map();
  const arrivals = [];
  for (const cell of oldFirst(after).filter((c) => c.state !== FREE)) {
    const was = sameAddress(before, cell);
    if (pinned(after, cell) && was && was.state !== FREE && was.site === cell.site) found.set(cell, was);
    else arrivals.push(cell);
  }
  const leavers = Map.groupBy(oldFirst(before).filter((c) => c.state === USED && !pinned(before, c)), (c) => c.site);
  for (const [site, cells] of Map.groupBy(arrivals, (c) => c.site)) {
    const sources = leavers.get(site);
    if (sources) cells.forEach((cell, i) => found.set(cell, sources[Math.floor((i * sources.length) / cells.length)]));
  }
  return found;
}
