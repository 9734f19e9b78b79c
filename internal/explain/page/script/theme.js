// Light and dark. The page follows the system until the reader chooses.
import { byId, html } from "./dom.js";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

const THEME_KEY = "tenure-theme";

/** @param {(storage: Storage) => void} use is skipped where the browser forbids storage. */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

export function offerThemes() {
  const style = document.documentElement.style;
  withStorage((storage) => (style.colorScheme = storage.getItem(THEME_KEY) ?? ""));
  byId("theme").addEventListener("click", () => {
    const dark = style.colorScheme ? style.colorScheme === "dark" : systemDark.matches;
    style.colorScheme = dark ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, style.colorScheme));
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
