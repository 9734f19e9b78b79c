// Light and dark. The page follows the system until the reader chooses.
import { byId, html } from "./dom.js";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

export function offerThemes() {
  byId("theme").addEventListener("click", () => {
    const style = document.documentElement.style;
    const dark = style.colorScheme ? style.colorScheme === "dark" : systemDark.matches;
    style.colorScheme = dark ? "light" : "dark";
  });
}

/** @param {() => void} redraw is for a canvas, which CSS cannot repaint. */
export function onTheme(redraw) {
  systemDark.addEventListener("change", redraw);
  byId("theme").addEventListener("click", redraw);
}

/**
 * Returns a colour of the style sheet, as it is in the present theme.
 * @param {string} name
 */
export function colour(name) {
  const probe = document.body.appendChild(html("i", { style: `color: var(--${name})` }));
  const value = getComputedStyle(probe).color;
  probe.remove();
  return value;
}
