// How a line of the program appears everywhere: a colour, a letter for those who
// cannot tell the colours apart, and a link to its source.
import { html } from "./dom.js";
import { say } from "./words.js";

/** Stands for the site of the cells of a collection that has no map. */
export const UNKNOWN_SITE = -1;

/** @type {(run: Run, site: number) => string} */
export function colourName(run, site) {
  if (site === UNKNOWN_SITE) return "site-unknown";
  return `site-${run.sites[site].letter ?? (site === 0 ? "jdk" : "other")}`;
}

/** @type {(run: Run, site: number) => HTMLElement} */
export const swatch = (run, site) =>
  html("span", { class: "swatch", style: `background: var(--${colourName(run, site)})` }, run.sites[site]?.letter);

/** @type {(run: Run, site: number, text?: string) => HTMLElement} */
export function siteLink(run, site, text = run.sites[site].name) {
  return run.sites[site].file < 0 ? html("span", {}, text) : html("a", { href: `#site-${site}` }, text);
}

/**
 * Returns a legend's entry for each colour among some cells.
 * @type {(run: Run, cells: {site: number}[]) => HTMLElement[]}
 */
export function siteKey(run, cells) {
  return [...Map.groupBy(cells, (c) => colourName(run, c.site))].sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, [{ site }]]) => {
    const label = { "site-other": say("other lines"), "site-unknown": say("in use") }[name] ?? siteLink(run, site);
    return html("li", {}, swatch(run, site), label);
  });
}
