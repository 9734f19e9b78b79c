// What each holder retains over time. A holder opens to its largest groups of objects and its path.
import { byId, html, replace, svg } from "./dom.js";
import { largest, plural, size, sum, time } from "./format.js";
import { showPaths } from "./paths.js";
import { siteLink, swatch } from "./sites.js";
import { nameOf, say } from "./words.js";

/** @type {(holder: Holder, at: number) => number} */
const retainedAt = ({ history }, at) => history?.findLast((sample) => sample.at <= at)?.bytes ?? 0;

/** @type {(run: Run, holder: Holder) => HTMLElement} */
function holderContents(run, { name, now, peak, contents = [], path }) {
  const draw = html("button", { type: "button" }, say("Draw the path"));
  draw.addEventListener("click", () => {
    showPaths(run, path ? [{ path }] : [], say("paths|of %s", nameOf(name)));
    byId("paths").focus();
  });
  return html("ul", {},
    html("li", { class: "aside" }, peak > 2 * now ? say("Its largest groups at its peak of %s", size(peak)) : say("Its largest groups when last measured, of %s", size(now))),
    ...contents.map(({ group, bytes, objects }) => {
      const { name: kind, site } = run.groups[group];
      return html("li", {}, html("b", {}, size(bytes)), html("code", {}, kind), say("%s from", plural(objects, "object")), swatch(run, site), siteLink(run, site));
    }),
    path && html("li", {}, draw));
}

/** @param {Run} run */
export function showRetained(run) {
  const holders = run.holders ?? [];
  const times = [...new Set(holders.flatMap((h) => (h.history ?? []).map((sample) => sample.at)))].sort((a, b) => a - b);
  byId("retained-card").hidden = times.length === 0;
  if (times.length === 0) return;
  const [end, top] = [largest([run.history.elapsed, ...times]) || 1, largest(holders.map((h) => h.peak)) || 1];
  const rows = holders.map((holder) => {
    const steps = (holder.history ?? []).map(({ at, bytes }) => `H${(100 * at) / end}V${100 - (100 * bytes) / top}`).join("");
    const [figure, cursor] = [html("b"), svg("path", { class: "now" })];
    const chart = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": say("Over time, with a peak of %s", size(holder.peak)) },
      svg("path", { class: "layer-1", d: `M0 100${steps}H100V100Z` }), cursor);
    const row = html("details", {}, html("summary", {}, figure, html("code", {}, nameOf(holder.name)), chart), holderContents(run, holder));
    return { holder, figure, cursor, row };
  });
  replace(byId("retained"), rows.map(({ row }) => row));
  const slider = /** @type {HTMLInputElement} */ (byId("retained-time"));
  const totals = times.map((at) => sum(holders.map((h) => retainedAt(h, at))));
  slider.max = String(times.length - 1);
  slider.valueAsNumber = totals.indexOf(largest(totals));
  slider.oninput = () => {
    const at = times[slider.valueAsNumber];
    byId("retained-when").textContent = say("%s at %s", size(totals[slider.valueAsNumber]), time(at));
    for (const { holder, figure, cursor } of rows) {
      figure.textContent = size(retainedAt(holder, at));
      cursor.setAttribute("d", `M${(100 * at) / end} 0V100`);
    }
  };
  slider.dispatchEvent(new Event("input"));
}
