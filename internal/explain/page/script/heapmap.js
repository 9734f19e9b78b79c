// The heap map: a canvas of cells coloured by allocation site, and its legend.
import { keepOldDead, layOut, origins } from "./cells.js";
import { byId, html, onWidth, replace } from "./dom.js";
import { eased, size, sum } from "./format.js";
import { keepUnchosenDead, layOutGrid } from "./grid.js";
import { DEAD, FREE } from "./moments.js";
import { RegionMap } from "./regionmap.js";
import { colourName, siteKey, siteLink, UNKNOWN_SITE } from "./sites.js";
import { colour, onTheme } from "./theme.js";
import { say, term } from "./words.js";

/** @import {Cell, Picture} from "./cells.js" */
/** @import {Board} from "./grid.js" */

const MOTION_MS = 900;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class HeapMap {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.font = getComputedStyle(this.canvas).fontFamily;
    /** @type {Map<string, string>} */
    this.colours = new Map();
    this.width = 0;
    this.animation = 0;
    /** @type {{moment: Moment, phase: number, picture?: Picture, board?: Board} | undefined} */
    this.shown = undefined;
    this.regions = new RegionMap(run, this.pen, (name) => this.ink(name), this.font);
    byId("heap-card").classList.toggle("regional", Boolean(run.regionSize));
    const again = () => this.shown && this.show(this.shown.moment, this.shown.phase, false);
    onWidth(byId("map-box"), (width) => {
      this.width = width;
      // A moment without a grid is drawn as levels, which are taller. The box has room for both.
      byId("map-box").style.minHeight = `${layOut({ phase: "", spaces: [] }, width).height}px`;
      again();
    });
    onTheme(() => {
      this.colours.clear();
      again();
    });
    this.canvas.addEventListener("pointermove", (event) => {
      const { site, title = "" } = this.pointedAt(event) ?? {};
      this.canvas.title = title;
      this.canvas.style.cursor = site ? "pointer" : "";
    });
    this.canvas.addEventListener("click", (event) => {
      const site = this.pointedAt(event)?.site;
      if (site) siteLink(run, site).click();
    });
  }

  /** @param {MouseEvent} event */
  pointedAt({ offsetX: x, offsetY: y }) {
    const { picture, board } = this.shown ?? {};
    const pitch = (picture ?? board)?.pitch ?? 0;
    /** @param {{x: number, y: number}} c */
    const under = (c) => x >= c.x && x < c.x + pitch && y >= c.y && y < c.y + pitch;
    const region = board?.regions.find(under);
    if (region) return { site: Math.max(0, region.site), title: this.regions.tell(region) };
    const cell = picture?.cells.find((c) => c.state !== FREE && c.site !== UNKNOWN_SITE && under(c));
    return cell && { site: cell.site, title: `${this.run.sites[cell.site].name}${cell.state === DEAD ? say(" (unreachable)") : ""}` };
  }

  /**
   * @param {Moment} moment
   * @param {number} phase an index into its frames
   * @param {boolean} animate from the phase before
   */
  show(moment, phase, animate) {
    cancelAnimationFrame(this.animation);
    const frames = moment.frames;
    if (frames[phase].grid) return this.showGrid(moment, phase, animate);
    const picture = layOut(frames[phase], this.width);
    const earlier = phase > 0 ? layOut(frames[phase - 1], this.width) : undefined;
    const young = moment.gc?.kind === "young";
    if (earlier && young) keepOldDead(earlier, picture);
    this.shown = { moment, phase, picture };
    this.resize(Math.max(picture.height, picture.bottom + 36));
    this.describe(picture);
    if (!earlier || !animate || !moment.mapped || stillness.matches) {
      this.paint(picture);
      return;
    }
    const from = frames[phase].phase === "after" ? origins(earlier, picture, this.run.motion !== "stays", young) : undefined;
    this.animate((t) => (from ? this.paintMove(earlier, picture, from, t) : this.paintMarking(earlier, picture, t)), () => this.paint(picture));
  }

  /**
   * @param {Moment} moment
   * @param {number} phase
   * @param {boolean} animate
   */
  showGrid(moment, phase, animate) {
    const { frames, gc } = moment;
    const board = layOutGrid(frames, phase, this.width);
    const earlier = phase > 0 ? layOutGrid(frames, phase - 1, this.width) : undefined;
    const copying = frames[phase].phase === "after" ? (gc?.kind ?? "") : "";
    if (earlier && copying === "young") keepUnchosenDead(earlier, board);
    this.shown = { moment, phase, board };
    this.resize(board.height);
    this.regions.describe(board);
    const rest = () => this.regions.paint(board);
    if (earlier && animate && !stillness.matches) this.animate(this.regions.transition(earlier, board, copying), rest);
    else rest();
  }

  /**
   * @param {(t: number) => void} move draws a time from 0 to 1
   * @param {() => void} rest draws the end
   */
  animate(move, rest) {
    const began = performance.now();
    const tick = () => {
      const t = (performance.now() - began) / MOTION_MS;
      if (t >= 1) return rest();
      move(t);
      this.animation = requestAnimationFrame(tick);
    };
    tick();
  }

  /** @param {number} height */
  resize(height) {
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.canvas.style.height = `${height}px`;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
  }

  /** @param {string} name */
  ink(name) {
    if (!this.colours.has(name)) this.colours.set(name, colour(name));
    return this.colours.get(name) ?? "";
  }

  /** @param {Picture} picture */
  paint(picture) {
    this.paintGround(picture);
    for (const cell of picture.cells) this.paintCell(cell, picture.pitch, 1);
  }

  /**
   * The verdict of marking crosses the heap from left to right.
   * @param {Picture} before
   * @param {Picture} marked
   * @param {number} t from 0 to 1
   */
  paintMarking(before, marked, t) {
    this.paintGround(marked);
    marked.cells.forEach((cell, i) => this.paintCell(cell.x < t * this.width ? cell : (before.cells[i] ?? cell), marked.pitch, 1));
  }

  /**
   * Survivors travel, one after another, while what is left behind fades.
   * @param {Picture} before
   * @param {Picture} after
   * @param {Map<Cell, Cell>} from
   * @param {number} t from 0 to 1
   */
  paintMove(before, after, from, t) {
    this.paintGround(after);
    const sources = new Set(from.values());
    for (const cell of before.cells) {
      if (!sources.has(cell)) this.paintCell(cell, before.pitch, 1 - eased(1.6 * t - (0.6 * cell.x) / this.width));
    }
    const occupied = after.cells.filter((cell) => cell.state !== FREE);
    occupied.forEach((cell, i) => {
      const source = from.get(cell) ?? cell;
      const way = eased(1.5 * t - (0.5 * i) / occupied.length);
      const at = { x: source.x + (cell.x - source.x) * way, y: source.y + (cell.y - source.y) * way };
      this.paintCell({ ...cell, ...at }, after.pitch, from.has(cell) ? 1 : way);
    });
  }

  /**
   * Of a space that is swept, a map knows the extent but not how much lies in its gaps.
   * @param {SpaceMap} map
   */
  measure({ used, capacity }) {
    const swept = this.shown?.moment.mapped && this.run.motion === "stays";
    return swept ? [size(capacity), say("with gaps")] : [size(used), say("of %s", size(capacity))];
  }

  /**
   * Draws the empty spaces, with their names and figures.
   * @param {Picture} picture
   */
  paintGround({ blocks, cells, pitch, bottom }) {
    const pen = this.pen;
    pen.globalAlpha = 1;
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    pen.fillStyle = this.ink("free");
    pen.beginPath();
    for (const { x, y } of cells) pen.roundRect(x, y, pitch * 0.88, pitch * 0.88, pitch / 7);
    pen.fill();
    pen.textAlign = "left";
    blocks.forEach(({ x, map }, i) => {
      const room = (blocks[i + 1]?.x ?? this.width) - x - 6;
      pen.fillStyle = this.ink("ink");
      pen.font = `600 14px ${this.font}`;
      pen.fillText(term(map.name), x, 13, room);
      pen.font = `500 13px ${this.font}`;
      const [amount, bound] = this.measure(map);
      pen.fillText(amount, x, bottom + 16, room);
      pen.fillStyle = this.ink("soft");
      pen.font = `12px ${this.font}`;
      pen.fillText(bound, x, bottom + 32, room);
    });
  }

  /**
   * A reachable cell is solid, and a dead one hollow and struck through.
   * @param {Cell} cell
   * @param {number} pitch
   * @param {number} opacity
   */
  paintCell({ x, y, site, state, leads }, pitch, opacity) {
    if (state === FREE) return;
    const pen = this.pen;
    const side = pitch * 0.88;
    pen.globalAlpha = opacity;
    pen.fillStyle = pen.strokeStyle = this.ink(colourName(this.run, site));
    pen.beginPath();
    if (state === DEAD) {
      pen.roundRect(x + 0.5, y + 0.5, side - 1, side - 1, pitch / 7);
      pen.globalAlpha = opacity * 0.12;
      pen.fill();
      pen.globalAlpha = opacity;
      pen.moveTo(x + 1.5, y + side - 1.5);
      if (!leads) pen.lineTo(x + side - 1.5, y + 1.5);
      pen.stroke();
    } else {
      pen.roundRect(x, y, side, side, pitch / 7);
      pen.fill();
    }
    const letter = this.run.sites[site]?.letter;
    if (letter && leads) {
      pen.fillStyle = this.ink(state === DEAD ? "ink" : "on-site");
      pen.font = `700 ${side * 0.72}px ${this.font}`;
      pen.textAlign = "center";
      pen.fillText(letter, x + side / 2, y + side * 0.76);
    }
  }

  /**
   * Writes the legend, and what a screen reader says of the canvas.
   * @param {Picture} picture
   */
  describe({ blocks, cells }) {
    const dead = cells.some((c) => c.state === DEAD);
    replace(byId("map-key"), [
      ...siteKey(this.run, cells.filter((c) => c.state !== FREE)),
      dead && html("li", {}, html("span", { class: "swatch dead" }), say("unreachable")),
      html("li", {}, html("span", { class: "swatch free" }), say("free")),
      html("li", { class: "aside" }, say("cell ≈ %s", size(Math.round(sum(blocks.map((b) => b.map.capacity)) / (cells.length || 1))))),
    ]);
    this.canvas.setAttribute("aria-label", blocks.map(({ map }) => `${term(map.name)}: ${this.measure(map).join(" ")}`).join("; "));
  }
}
