// Where the regions of a frame lie on the canvas, and which were emptied into which.
//
// A grid has no objects, so a copy goes from a region that was emptied to one that
// gained, and the copies share what was gained by what their regions had alive.
import { sum } from "./format.js";
import { UNKNOWN_SITE } from "./sites.js";
import { say, term } from "./words.js";

const WIDEST_PITCH = 56;
const MOST_COPIES = 400;

/** @typedef {{x: number, y: number, kind: string, used: number, dead: number, site: number, chosen: boolean, joined: boolean}} Region Its use is in percent. */
/** @typedef {{pitch: number, height: number, regions: Region[]}} Board */
/** @typedef {{from: Region, to: Region, share: number}} Copy */

/** @type {(kind: string) => string} */
export const regionName = (kind) =>
  ({ E: term("eden"), S: term("survivor"), O: term("old"), H: say("humongous"), C: say("humongous"), F: say("free"), ".": say("not committed") })[kind] ?? kind;

/** @type {(grid: Grid, kinds: string) => number} */
export const regionsOfKind = (grid, kinds) => [...grid.kinds].filter((kind) => kinds.includes(kind)).length;

/**
 * Lays out one phase, in rows. All the phases of a moment have one pitch, so a region keeps its place while the heap is resized.
 * @type {(frames: Frame[], phase: number, width: number) => Board}
 */
export function layOutGrid(frames, phase, width) {
  const count = Math.max(1, ...frames.map((f) => f.grid?.kinds.length ?? 0));
  const height = Math.ceil(Math.max(200, width / 3.4));
  let pitch = WIDEST_PITCH;
  while (pitch > 1 && Math.floor(width / pitch) * Math.floor(height / pitch) < count) pitch -= pitch > 8 ? 1 : 0.125;
  const columns = Math.max(1, Math.floor(width / pitch));
  const { kinds = "", cells = [], chosen = [] } = frames[phase].grid ?? {};
  const emptied = new Set(chosen);
  const regions = (cells ?? []).map(([used, dead, site], i) => ({
    x: (i % columns) * pitch,
    y: Math.floor(i / columns) * pitch,
    kind: kinds[i],
    chosen: emptied.has(i),
    joined: kinds[i + 1] === "C" && (i + 1) % columns !== 0,
    site: site === 0 && 2 * dead > used ? UNKNOWN_SITE : site, // 0 also stands for samples that met nothing alive
    used, dead,
  }));
  return { pitch, height, regions };
}

/**
 * A young collection leaves the dead of the regions that it did not choose. This shows them so.
 * @type {(marked: Board, after: Board) => void}
 */
export function keepUnchosenDead(marked, after) {
  after.regions.forEach((region, i) => {
    const was = marked.regions[i];
    if (was && !was.chosen && was.kind === region.kind) region.dead = Math.max(region.dead, was.dead);
  });
}

/** @type {(before: Board, after: Board, young: boolean) => Copy[]} */
export function copiesBetween(before, after, young) {
  /** @param {Region} region */
  const alive = (region) => region.used - region.dead;
  const gains = after.regions
    .map((region, i) => ({ region, gain: young ? region.used - (before.regions[i]?.used ?? 0) : region.used }))
    .filter(({ region, gain }, i) => gain > 0 && "SO".includes(region.kind) && !before.regions[i]?.chosen);
  const sources = before.regions.filter((r) => (young ? r.chosen : "ESO".includes(r.kind)) && alive(r) > 0);
  const scale = sum(gains.map((g) => g.gain)) / (sum(sources.map(alive)) || 1);
  const olds = gains.filter((g) => g.region.kind === "O");
  const stride = Math.ceil(sources.length / MOST_COPIES);
  return sources.flatMap((from, i) => {
    const targets = from.kind === "O" ? olds : gains; // nothing goes back from old
    const to = targets[Math.floor((i * targets.length) / sources.length)]?.region;
    return to && i % stride === 0 ? [{ from, to, share: Math.min(1, (alive(from) * scale) / 100) }] : [];
  });
}
