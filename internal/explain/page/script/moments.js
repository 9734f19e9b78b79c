// The run as a list of stops, each with one picture of the heap for each phase.
import { sum } from "./format.js";
import { UNKNOWN_SITE } from "./sites.js";
import { say } from "./words.js";

export const FREE = 0;
export const USED = 1;
export const DEAD = 2;

const LEVEL_CELLS = 768;

/**
 * Pictures only how full the spaces are.
 * @param {string} phase
 * @param {string[]} names
 * @param {Space[]} spaces
 * @returns {Frame}
 */
function levels(phase, names, spaces) {
  const total = sum(spaces.map((s) => s.capacity)) || 1;
  return {
    phase,
    spaces: spaces.map(({ used, capacity }, i) => {
      const cells = Math.max(16, Math.floor((LEVEL_CELLS * capacity) / total));
      const full = Math.min(cells, Math.round((cells * used) / (capacity || 1)));
      return { name: names[i], used, capacity, runs: [[full, UNKNOWN_SITE, USED], [cells - full, 0, FREE]] };
    }),
  };
}

/** @type {(run: Run) => Moment[]} */
export function momentsOf(run) {
  const names = run.history.spaces;
  const maps = new Map(run.maps.map((m) => [m.collection, m.frames]));
  const traces = new Map(run.snapshots.filter((s) => s.moment === "collection").map((s) => [s.collection, s]));
  /** @type {{order: number, moment: Moment}[]} */
  const stops = run.history.collections.map((gc) => ({
    order: gc.id,
    moment: {
      key: `gc-${gc.id}`,
      title: `GC(${gc.id})`,
      when: say("just before GC(%d)", gc.id),
      at: gc.at,
      gc,
      snapshot: traces.get(gc.id),
      mapped: maps.has(gc.id),
      get frames() {
        /** @param {"before" | "after"} phase */
        const level = (phase) => levels(phase, names, gc[phase].map((used, i) => ({ used, capacity: Math.max(used, gc.capacity[i]) })));
        return maps.get(gc.id) ?? [level("before"), level("after")];
      },
    },
  }));
  const ending = run.running ? { title: say("The latest trace"), when: say("at the latest trace") } : { title: say("The end"), when: say("at the end") };
  run.snapshots.filter((s) => s.moment !== "collection" && s.moment !== "dump").forEach((snapshot, i) => {
    const end = snapshot.moment === "end";
    stops.push({
      order: end ? Infinity : snapshot.collection - 0.5,
      moment: {
        key: end ? "end" : `error-${i}`,
        title: end ? ending.title : "OutOfMemoryError",
        when: end ? ending.when : say("at the OutOfMemoryError"),
        at: snapshot.at,
        snapshot,
        mapped: Boolean(snapshot.frame),
        frames: [{ ...(snapshot.frame ?? levels(snapshot.moment, names, snapshot.spaces)), ...(end && run.running && { phase: "traced" }) }],
      },
    });
  });
  return stops.sort((a, b) => a.order - b.order).map((stop) => stop.moment);
}

/**
 * Returns the last traced moment up to an index, or else the first after it.
 * @type {(moments: Moment[], index: number) => Moment | undefined}
 */
export const tracedNear = (moments, index) =>
  moments.findLast((m, i) => i <= index && m.snapshot) ?? moments.find((m) => m.snapshot);
