// What each holder retains over time. A holder opens to its largest groups of objects and its path.
import { byId, html, replace, svg } from "./dom.js";
import { largest, plural, size, sum, time } from "./format.js";
import { showPaths } from "./paths.js";
import { siteLink, swatch } from "./sites.js";

/** @type {(holder: Holder, at: number) => number} */
const retainedAt = ({ history }, at) => history?.findLast((sample) => sample.at <= at)?.bytes ?? 0;

/** @type {(run: Run, holder: Holder) => HTMLElement} */
function holderContents(run, { name, now, peak, contents = [], path }) {
  const draw = html("button", { type: "button" }, "Draw the path");
  draw.addEventListener("click", () => {
    showPaths(run, path ? [{ path }] : [], `of ${name.replaceAll("`", "")}`);
    byId("paths").focus();
  });
  return html("ul", {},
    html("li", { class: "aside" }, peak > 2 * now ? `Its largest groups at its peak of ${size(peak)}` : `Its largest groups when last measured, of ${size(now)}`),
    ...contents.map(({ group, bytes, objects }) => {
      const { name: kind, site } = run.groups[group];
      return html("li", {}, html("b", {}, size(bytes)), html("code", {}, kind), `${plural(objects, "object")} from`, swatch(run, site), siteLink(run, site));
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
    const chart = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": `Over time, with a peak of ${size(holder.peak)}` },
      svg("path", { class: "layer-1", d: `M0 100${steps}H100V100Z` }), cursor);
    const row = html("details", {}, html("summary", {}, figure, html("code", {}, holder.name.replaceAll("`", "")), chart), holderContents(run, holder));
    return { holder, figure, cursor, row };
  });
  replace(byId("retained"), rows.map(({ row }) => row));
  const slider = /** @type {HTMLInputElement} */ (byId("retained-time"));
  const totals = times.map((at) => sum(holders.map((h) => retainedAt(h, at))));
  slider.max = String(times.length - 1);
  slider.valueAsNumber = totals.indexOf(largest(totals));
  slider.oninput = () => {
    const at = times[slider.valueAsNumber];
    byId("retained-when").textContent = `${size(totals[slider.valueAsNumber])} at ${time(at)}`;
    for (const { holder, figure, cursor } of rows) {
      figure.textContent = size(retainedAt(holder, at));
      cursor.setAttribute("d", `M${(100 * at) / end} 0V100`);
    }
  };
  slider.dispatchEvent(new Event("input"));
}
