// The age table: survivors by age, their running total, and the threshold that follows.
import { byId, replace, svg } from "./dom.js";
import { size, sum } from "./format.js";
import { say } from "./words.js";

const AGES = { width: 420, left: 6, top: 22, floor: 112, height: 132, columns: 16 };

/**
 * Shows the table that the last young collection up to a moment left.
 * @type {(run: Run, moments: Moment[], index: number) => void}
 */
export function showAges(run, moments, index) {
  const gc = moments.findLast((m, i) => i <= index && m.gc?.ages)?.gc;
  byId("ages-card").hidden = !moments.some((m) => m.gc?.ages);
  byId("ages-when").textContent = gc ? say("after GC(%d)", gc.id) : "";
  if (!gc?.ages) {
    byId("ages").replaceChildren();
    byId("ages-rule").textContent = say("No young collection has finished yet.");
    return;
  }
  const { desired, threshold, maxThreshold } = gc.ages;
  const bytes = gc.ages.bytes ?? [];
  const totals = bytes.map((_, i) => sum(bytes.slice(0, i + 1)));
  const pitch = (AGES.width - 2 * AGES.left) / AGES.columns;
  /** @param {number} age */
  const x = (age) => AGES.left + Math.max(0, age - 1) * pitch;
  /** @param {number} n */
  const y = (n) => AGES.floor - ((AGES.floor - AGES.top) * n) / (Math.max(desired, sum(bytes)) || 1);
  const late = threshold > 9;
  const rule = threshold < maxThreshold
    ? say("The running total passes the desired %s at age %d. That age and older go to old next time.", size(desired), threshold)
    : say("The threshold stays at its maximum, %d: no younger age takes the running total past the desired %s.", maxThreshold, size(desired));
  byId("ages-rule").textContent = run.adaptive
    ? say("The threshold is %d. This collector moves it by what collections cost, and by overflow; the table plays no part.", threshold)
    : rule;
  replace(byId("ages"), [svg("svg", { viewBox: `0 0 ${AGES.width} ${AGES.height}`, role: "img", "aria-label": bytes.map((n, i) => say("age %d: %s", i + 1, size(n))).join("; ") || say("No survivors") },
    svg("rect", { class: "promoted", x: x(threshold), y: 4, width: AGES.width - AGES.left - x(threshold), height: AGES.floor - 4 }),
    ...bytes.flatMap((n, i) => [
      svg("rect", { class: "layer-2", x: x(i + 1) + 3, y: y(totals[i]), width: pitch - 6, height: AGES.floor - y(totals[i]) }),
      svg("rect", { class: "layer-0", x: x(i + 1) + 3, y: y(totals[i]), width: pitch - 6, height: n && Math.max(1, AGES.floor - y(n)) },
        svg("title", {}, say("age %d: %s, %s in all", i + 1, size(n), size(totals[i])))),
    ]),
    svg("path", { class: "grid", d: `M${AGES.left} ${AGES.floor}H${AGES.width - AGES.left}` }),
    svg("path", { class: "capacity", d: `M${AGES.left} ${y(desired)}H${AGES.width - AGES.left}` }),
    svg("text", { x: late ? x(threshold) - 6 : AGES.width - 12, y: y(desired) + 14, "text-anchor": "end" }, run.adaptive ? say("survivor space %s", size(desired)) : say("desired %s", size(desired))),
    svg("path", { class: "threshold", d: `M${x(threshold)} 4V${AGES.floor}` }),
    svg("text", { class: "threshold", x: x(threshold) + (late ? -6 : 6), y: 15, "text-anchor": late ? "end" : "start" }, say("threshold %d", threshold)),
    ...Array.from({ length: 15 }, (_, i) => svg("text", { x: x(i + 1) + pitch / 2, y: AGES.floor + 15, "text-anchor": "middle" }, String(i + 1))),
  )]);
}
