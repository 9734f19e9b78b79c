// The spaces over time, stacked, above a lane with one bar for each pause.
// Use is measured at collections and at the end, and joined by straight lines.
import { html, onWidth, replace, svg } from "./dom.js";
import { largest, sum, ticks, time } from "./format.js";
import { say, term } from "./words.js";

const PLOT = { left: 52, right: 14, top: 22, gap: 10, lane: 30, axis: 22 };
const NEAR_PIXELS = 4;
const MEGABYTE = 2 ** 20;

/** @typedef {{elapsed: number, bytes: number, pause: number}} Scale The extent of each axis. */

/** @param {Collection} gc */
const longestPause = (gc) => gc.longestStep ?? gc.pause;

/** @typedef {{name: string, look: string, at: number, length: number, pause: number}} Bar */

/**
 * Lists what the lane shows. A cycle whose pauses are known lies low behind them.
 * @type {(history: RunHistory) => Bar[]}
 */
function barsOf({ collections }) {
  return collections.flatMap((gc) => {
    const bar = { at: gc.at, length: gc.span ?? gc.pause, pause: longestPause(gc) };
    if (gc.steps) {
      const pauses = gc.steps.flatMap(({ at, pause }) => (pause ? [{ name: say("Remark or Cleanup"), look: "pause-step", at, length: pause, pause }] : []));
      return [{ ...bar, name: say("marking cycle"), look: "cycle", pause: 0 }, ...pauses];
    }
    if (gc.kind === "cycle") return { ...bar, name: gc.pause ? say("marking cycle, as high as its longest pause") : say("marking cycle"), look: "cycle" };
    if (gc.variant === "Mixed") return { ...bar, name: say("mixed pause"), look: "pause-mixed" };
    return { ...bar, name: say("%s pause", term(gc.kind)), look: gc.kind === "full" ? "pause-full" : "pause" };
  });
}

/** @param {RunHistory} history */
function samplesOf({ collections, final, spaces, elapsed }) {
  const samples = collections.flatMap((gc) => {
    if (gc.steps) { // other collections go on between them
      return gc.steps.flatMap(({ at, pause = 0, before, after, capacity = 0 }) =>
        (before && after ? [{ at, used: before, capacity }, { at: at + pause, used: after, capacity }] : []));
    }
    return [
      { at: gc.at, used: gc.before, capacity: sum(gc.capacity) },
      { at: gc.at + (gc.span ?? gc.pause), used: gc.after, capacity: sum(gc.capacity) },
    ];
  });
  if (final) samples.push({ at: elapsed, used: final.map((s) => s.used), capacity: sum(final.map((s) => s.capacity)) });
  samples.sort((a, b) => a.at - b.at); // collections can follow the program's end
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

/** @type {(history: RunHistory, showsCapacity: boolean) => HTMLElement} */
function timelineKey(history, showsCapacity) {
  /** @type {(mark: string, text: string) => HTMLElement} */
  const entry = (mark, text) => html("li", {}, html("span", { class: `mark ${mark}` }), text);
  const kinds = [...Map.groupBy(barsOf(history), (bar) => bar.name)];
  return html("ul", { class: "key" },
    ...history.spaces.map((name, i) => entry(shade(history, i), term(name))),
    showsCapacity && entry("capacity", say("capacity")),
    ...kinds.map(([name, [bar]]) => entry(bar.look, name)));
}

/** @type {(link: HTMLElement, history: RunHistory) => void} */
export function nameLongestPause(link, { collections }) {
  const longest = largest(collections.map(longestPause));
  const gc = collections.find((c) => longest > 0 && longestPause(c) === longest);
  if (!gc) return;
  link.setAttribute("href", `#gc-${gc.id}`);
  link.textContent = say("longest pause: GC(%d), %s", gc.id, time(longest));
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
    this.chart = svg("svg", { height: this.base + PLOT.axis, width: "100%", role: "img", "aria-label": say("The use of each space over time, and every pause") });
    this.cursor = svg("g", { class: "cursor" });
    /** @type {Moment | undefined} */
    this.moment = undefined;
    this.showsCapacity = samplesOf(history).every((s) => s.capacity <= scale.bytes);
    host.append(this.chart, timelineKey(history, this.showsCapacity));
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
      svg("text", { x: PLOT.left - 8, y: this.base - 2, "text-anchor": "end" }, say("pauses")),
      ...(this.scale.pause > 1 ? [
        svg("path", { class: "grid", d: `M${PLOT.left} ${this.base - PLOT.lane + 6}H${this.width - PLOT.right}` }),
        svg("text", { class: "pause-scale", x: PLOT.left - 4, y: this.base - PLOT.lane + 11, "text-anchor": "end" }, time(this.scale.pause)),
      ] : []),
    ];
  }

  layers() {
    const samples = samplesOf(this.history);
    /** @type {(bytes: (sample: typeof samples[0]) => number) => string} */
    const line = (bytes) => samples.map((s) => `${this.x(s.at).toFixed(1)} ${this.y(bytes(s)).toFixed(1)}`).join("L");
    return [
      ...this.history.spaces.map((_, i) => svg("path", { class: shade(this.history, i), d: `M${line((s) => sum(s.used.slice(i)))}V${this.floor}Z` })),
      this.showsCapacity && svg("path", { class: "capacity", d: `M${line((s) => s.capacity)}` }),
    ];
  }

  pauses() {
    const looks = [...Map.groupBy(barsOf(this.history), (bar) => bar.look)].sort(([a], [b]) => (a < b ? -1 : 1)); // cycles lie behind
    return looks.map(([look, list]) => {
      const bars = list.map(({ at, length, pause }) => {
        const width = Math.max(2, this.x(length) - PLOT.left);
        const height = 3 + ((PLOT.lane - 9) * pause) / this.scale.pause;
        // A shape on top tells these apart as well as their colours do: a diamond, a square or a triangle.
        const shape = { "pause-full": "l4 4l-4 4l-4 -4z", "pause-mixed": "m-2 3h4v4h-4z", "pause-step": "m-3.5 2h7l-3.5 6z" }[look];
        const top = shape ? `m${width / 2} ${-height - 9}${shape}` : "";
        return `M${this.x(at).toFixed(1)} ${this.base}h${width.toFixed(1)}v${-height.toFixed(1)}h${-width.toFixed(1)}z${top}`;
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
      svg("text", { x, y: PLOT.top - 10, "text-anchor": anchor }, say("%s at %s", moment.title, time(moment.at))),
    ]);
  }

  /**
   * Lets a click or a drag choose the moment whose bar is nearest.
   * @param {Moment[]} moments
   * @param {(index: number) => void} choose
   */
  onPick(moments, choose) {
    /** @param {PointerEvent} event */
    const pick = (event) => {
      if (event.buttons !== 1) return;
      const x = event.clientX - this.chart.getBoundingClientRect().left;
      const distances = moments.map(({ at, gc }) => {
        const outside = Math.max(this.x(at) - x, x - this.x(at + (gc?.span ?? gc?.pause ?? 0)));
        // A cycle lies behind the pauses within it, so those win when they are near.
        return Math.max(outside, gc?.span ? NEAR_PIXELS : 0);
      });
      choose(distances.reduce((best, d, i) => (d < distances[best] ? i : best), 0));
    };
    this.chart.classList.add("pickable");
    this.chart.addEventListener("pointerdown", pick);
    this.chart.addEventListener("pointermove", pick);
  }
}
