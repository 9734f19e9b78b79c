// The spaces over time, stacked, above a lane with one bar for each pause.
// Use is measured at collections and at the end, and joined by straight lines.
import { html, onWidth, replace, svg } from "./dom.js";
import { largest, sum, ticks, time } from "./format.js";

const PLOT = { left: 52, right: 14, top: 22, gap: 10, lane: 30, axis: 22 };
const MEGABYTE = 2 ** 20;

/** @typedef {{elapsed: number, bytes: number, pause: number}} Scale The extent of each axis. */

/** @param {Collection} gc */
const longestPause = (gc) => gc.longestStep ?? gc.pause;

/** @param {Collection} gc */
const pauseClass = (gc) => ({ full: "pause-full", cycle: "cycle" })[gc.kind] ?? "pause";

/** @param {RunHistory} history */
function samplesOf({ collections, final, spaces, elapsed }) {
  const samples = collections.flatMap((gc) => [
    { at: gc.at, used: gc.before, capacity: sum(gc.capacity) },
    { at: gc.at + (gc.span ?? gc.pause), used: gc.after, capacity: sum(gc.capacity) },
  ]);
  if (final) samples.push({ at: elapsed, used: final.map((s) => s.used), capacity: sum(final.map((s) => s.capacity)) });
  return [{ at: 0, used: spaces.map(() => 0), capacity: samples[0]?.capacity ?? 0 }, ...samples];
}

/**
 * Returns axes that fit all the runs. A capacity far above any use is left off the top.
 * @type {(histories: RunHistory[]) => Scale}
 */
export function scaleFor(histories) {
  const samples = histories.flatMap(samplesOf);
  const peak = largest(samples.map((s) => sum(s.used)));
  const capacity = largest(samples.map((s) => s.capacity));
  return {
    elapsed: largest(histories.map((h) => h.elapsed)) || 1,
    bytes: (capacity <= 3 * peak ? Math.max(capacity, peak) : peak * 1.2) || MEGABYTE,
    pause: largest(histories.flatMap((h) => h.collections.map(longestPause))) || 1,
  };
}

/**
 * The last space, old, lies at the bottom and is the darkest.
 * @type {(history: RunHistory, space: number) => string}
 */
const shade = (history, space) => `layer-${history.spaces.length === 1 ? 1 : Math.min(2, history.spaces.length - 1 - space)}`;

/** @param {RunHistory} history */
function timelineKey(history) {
  /** @type {(mark: string, text: string) => HTMLElement} */
  const entry = (mark, text) => html("li", {}, html("span", { class: `mark ${mark}` }), text);
  const kinds = [...Map.groupBy(history.collections, (gc) => gc.kind)];
  return html("ul", { class: "key" },
    ...history.spaces.map((name, i) => entry(shade(history, i), name)),
    entry("capacity", "capacity"),
    ...kinds.map(([kind, [gc]]) => entry(pauseClass(gc), kind === "cycle" ? "marking cycle, as high as its longest pause" : `${kind} pause`)));
}

export class Timeline {
  /**
   * @param {HTMLElement} host
   * @param {RunHistory} history
   * @param {Scale} scale
   * @param {number} height of the stacked spaces
   */
  constructor(host, history, scale, height) {
    this.history = history;
    this.scale = scale;
    this.floor = PLOT.top + height;
    this.base = this.floor + PLOT.gap + PLOT.lane;
    this.width = 0;
    this.chart = svg("svg", { height: this.base + PLOT.axis, width: "100%", role: "img", "aria-label": "The use of each space over time, and every pause" });
    this.cursor = svg("g", { class: "cursor" });
    /** @type {Moment | undefined} */
    this.moment = undefined;
    host.append(this.chart, timelineKey(history));
    onWidth(host, (width) => this.draw(width));
  }

  /** @param {number} at */
  x(at) {
    return PLOT.left + ((this.width - PLOT.left - PLOT.right) * at) / this.scale.elapsed;
  }

  /** @param {number} bytes */
  y(bytes) {
    return this.floor - ((this.floor - PLOT.top) * bytes) / this.scale.bytes;
  }

  /** @param {number} width */
  draw(width) {
    this.width = width;
    replace(this.chart, [...this.axes(), ...this.layers(), ...this.pauses(), this.cursor]);
    if (this.moment) this.point(this.moment);
  }

  axes() {
    const [unit, suffix] = this.scale.elapsed < 2e9 ? [1e6, "ms"] : [1e9, "s"];
    return [
      ...ticks(this.scale.bytes / MEGABYTE, 4).flatMap((n) => [
        svg("path", { class: "grid", d: `M${PLOT.left} ${this.y(n * MEGABYTE)}H${this.width - PLOT.right}` }),
        svg("text", { x: PLOT.left - 8, y: this.y(n * MEGABYTE) + 4, "text-anchor": "end" }, `${n}M`),
      ]),
      ...ticks(this.scale.elapsed / unit, Math.max(2, this.width / 110))
        .filter((n) => this.x(n * unit) < this.width - 24)
        .map((n) => svg("text", { x: this.x(n * unit), y: this.base + 16, "text-anchor": "middle" }, `${n} ${suffix}`)),
      svg("path", { class: "grid", d: `M${PLOT.left} ${this.base}H${this.width - PLOT.right}` }),
      svg("text", { x: PLOT.left - 8, y: this.base - 6, "text-anchor": "end" }, "pauses"),
    ];
  }

  layers() {
    const samples = samplesOf(this.history);
    /** @type {(bytes: (sample: typeof samples[0]) => number) => string} */
    const line = (bytes) => samples.map((s) => `${this.x(s.at).toFixed(1)} ${this.y(bytes(s)).toFixed(1)}`).join("L");
    const fits = samples.every((s) => s.capacity <= this.scale.bytes);
    return [
      ...this.history.spaces.map((_, i) => svg("path", { class: shade(this.history, i), d: `M${line((s) => sum(s.used.slice(i)))}V${this.floor}Z` })),
      fits && svg("path", { class: "capacity", d: `M${line((s) => s.capacity)}` }),
    ];
  }

  pauses() {
    return [...Map.groupBy(this.history.collections, pauseClass)].map(([look, collections]) => {
      const bars = collections.map((gc) => {
        const width = Math.max(2, this.x(gc.span ?? gc.pause) - PLOT.left);
        const height = 3 + ((PLOT.lane - 9) * longestPause(gc)) / this.scale.pause;
        // A diamond tells a full collection by shape as well as by colour.
        const diamond = gc.kind === "full" ? `m${width / 2} ${-height - 9}l4 4l-4 4l-4 -4z` : "";
        return `M${this.x(gc.at).toFixed(1)} ${this.base}h${width.toFixed(1)}v${-height.toFixed(1)}h${-width.toFixed(1)}z${diamond}`;
      });
      return svg("path", { class: look, d: bars.join("") });
    });
  }

  /** @param {Moment} moment */
  point(moment) {
    this.moment = moment;
    const x = this.x(moment.at);
    const anchor = x > this.width - 110 ? "end" : "middle";
    replace(this.cursor, [
      svg("path", { d: `M${x} ${PLOT.top - 5}V${this.base}` }),
      svg("text", { x, y: PLOT.top - 10, "text-anchor": anchor }, `${moment.title} at ${time(moment.at)}`),
    ]);
  }

  /**
   * Lets a click or a drag choose the nearest moment.
   * @param {Moment[]} moments
   * @param {(index: number) => void} choose
   */
  onPick(moments, choose) {
    /** @param {PointerEvent} event */
    const pick = (event) => {
      if (event.buttons !== 1) return;
      const x = event.clientX - this.chart.getBoundingClientRect().left;
      const distances = moments.map((m) => Math.abs(this.x(m.at) - x));
      choose(distances.reduce((best, d, i) => (d < distances[best] ? i : best), 0));
    };
    this.chart.classList.add("pickable");
    this.chart.addEventListener("pointerdown", pick);
    this.chart.addEventListener("pointermove", pick);
  }
}
