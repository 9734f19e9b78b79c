// The heap map of a heap of regions: a square for each, filled as far as it is used.
import { byId, html, replace } from "./dom.js";
import { count, eased, size } from "./format.js";
import { copiesBetween, regionName } from "./grid.js";
import { colourName, siteKey, UNKNOWN_SITE } from "./sites.js";
import { say } from "./words.js";

/** @import {Board, Region} from "./grid.js" */

/**
 * The colour of each kind, which is that of its space on the timeline, and of its letter.
 * @type {Record<string, [string, string] | undefined>}
 */
const REGION_INKS = { E: ["layer-2", "ink"], S: ["layer-1", "ink"], O: ["layer-0", "card"], H: ["good", "card"], C: ["good", "card"] };

// The least pitch at which a region has room for each.
const STRIPE_PITCH = 10;
const LETTER_PITCH = 18;

export class RegionMap {
  /**
   * @param {Run} run
   * @param {CanvasRenderingContext2D} pen
   * @param {(name: string) => string} ink
   * @param {string} font
   */
  constructor(run, pen, ink, font) {
    this.run = run;
    this.pen = pen;
    this.ink = ink;
    this.font = font;
  }

  /** @param {Board} board */
  paint({ regions, pitch }) {
    this.pen.clearRect(0, 0, this.pen.canvas.width, this.pen.canvas.height);
    for (const region of regions) this.paintRegion(region, pitch);
  }

  /**
   * Returns what draws the way from one phase to the next, for a time from 0 to 1.
   * @param {Board} before
   * @param {Board} after
   * @param {string} kind of the collection, if this is the phase in which it copies
   * @returns {(t: number) => void}
   */
  transition(before, after, kind) {
    const copies = kind ? copiesBetween(before, after, kind === "young") : [];
    const { pitch } = after;
    const length = Math.max(before.regions.length, after.regions.length);
    return (t) => {
      // Regions change once their copies have arrived. A marking crosses the heap in the order of addresses.
      const done = copies.length > 0 ? Number(t > 0.8) * length : t * length;
      this.paint({ ...after, regions: [...after.regions.slice(0, done), ...before.regions.slice(done)] });
      copies.forEach(({ from, to, share }, i) => {
        const way = eased(1.6 * t - (0.3 * i) / copies.length);
        const side = Math.max(2, 0.8 * pitch * Math.sqrt(share));
        /** @type {(a: number, b: number) => number} */
        const between = (a, b) => a + (b - a) * way + (0.9 * pitch - side) / 2;
        this.pen.fillStyle = this.ink(colourName(this.run, from.site));
        if (t <= 0.8) this.pen.fillRect(between(from.x, to.x), between(from.y, to.y), side, side);
      });
    };
  }

  /**
   * What is alive is solid from the bottom up, and what is dead lies pale above it.
   * @param {Region} region
   * @param {number} pitch
   */
  paintRegion({ x, y, kind, used, dead, site, chosen, joined }, pitch) {
    const { pen } = this;
    const side = pitch * 0.9;
    const width = joined ? pitch : side;
    const inks = REGION_INKS[kind];
    pen.globalAlpha = kind === "." ? 0.35 : 1;
    pen.fillStyle = this.ink("free");
    pen.fillRect(x, y, width, side);
    pen.globalAlpha = 1;
    if (!inks) return;
    const stripe = pitch >= STRIPE_PITCH ? Math.max(2, side / 7) : 0;
    const floor = y + side - stripe;
    const [all, alive] = [used, Math.max(0, used - dead)].map((percent) => ((side - stripe) * percent) / 100);
    pen.fillStyle = pen.strokeStyle = this.ink(inks[0]);
    pen.fillRect(x, floor - alive, width, alive);
    pen.globalAlpha = 0.25;
    pen.fillRect(x, floor - all, width, all - alive);
    pen.globalAlpha = 1;
    if (stripe) {
      pen.lineWidth = 1;
      pen.beginPath();
      if (all - alive > 2) {
        pen.moveTo(x + 1, floor - alive - 1);
        pen.lineTo(x + side - 1, floor - all + 1);
      }
      pen.stroke();
      pen.fillStyle = this.ink(site === UNKNOWN_SITE ? "free" : colourName(this.run, site));
      pen.fillRect(x, floor, width, stripe);
    }
    if (chosen) {
      pen.strokeStyle = this.ink("alarm");
      pen.lineWidth = Math.min(2, pitch / 6);
      pen.strokeRect(x + pen.lineWidth / 2, y + pen.lineWidth / 2, side - pen.lineWidth, side - pen.lineWidth);
    }
    if (pitch >= LETTER_PITCH && kind !== "C") {
      // A rim in the kind's colour keeps the letter clear wherever the level stands.
      pen.fillStyle = this.ink(inks[1]);
      pen.strokeStyle = this.ink(inks[0]);
      pen.lineWidth = 4;
      pen.lineJoin = "round";
      pen.font = `600 ${Math.min(15, side * 0.5)}px ${this.font}`;
      pen.textAlign = "center";
      pen.strokeText(kind, x + side / 2, floor - (side - stripe) * 0.25);
      pen.fillText(kind, x + side / 2, floor - (side - stripe) * 0.25);
    }
  }

  /**
   * Returns the tooltip of a region.
   * @param {Region} region
   */
  tell({ kind, used, dead, site }) {
    if (!REGION_INKS[kind]) return regionName(kind);
    const line = site === UNKNOWN_SITE ? "" : say("; mostly %s", this.run.sites[site].name);
    return say("%s: %d%% used", regionName(kind), used) + (dead ? say(", %d%% dead", dead) : "") + line;
  }

  /**
   * Writes the legend, and what a screen reader says of the canvas.
   * @param {Board} board
   */
  describe({ regions, pitch }) {
    const byName = Map.groupBy(regions, (r) => regionName(r.kind));
    const kinds = [..."ESOHF."].flatMap((kind) => {
      const n = byName.get(regionName(kind))?.length;
      return n ? [{ kind, text: say("regions|%s %s", count(n), regionName(kind)) }] : [];
    });
    /** @type {(look: string, text: string, style?: string, letter?: string) => HTMLElement} */
    const entry = (look, text, style, letter) => html("li", {}, html("span", { class: `swatch ${look}`, style }, letter), text);
    const chosen = regions.filter((r) => r.chosen).length;
    const occupied = regions.filter((r) => REGION_INKS[r.kind]);
    replace(byId("map-key"), [
      ...kinds.map(({ kind, text }) => {
        const inks = REGION_INKS[kind];
        return inks ? entry("", text, `background: var(--${inks[0]}); color: var(--${inks[1]})`, kind) : entry(kind === "F" ? "free" : "free absent", text);
      }),
      chosen > 0 && entry("chosen", say("%s to be emptied", count(chosen))),
      occupied.some((r) => r.dead > 0) && entry("dead", say("dead")),
      html("li", { class: "aside" }, say("region = %s", size(this.run.regionSize ?? 0))),
      pitch >= STRIPE_PITCH && html("li", { class: "stripes" }, say("the stripe is the line with most in it:"),
        html("ul", { class: "key" }, ...siteKey(this.run, occupied.filter((r) => r.site !== UNKNOWN_SITE)))),
    ]);
    this.pen.canvas.setAttribute("aria-label", say("regions: %s", kinds.map((k) => k.text).join(say(", "))));
  }
}
