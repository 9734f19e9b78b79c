// Root paths as a graph. Paths that begin alike share their nodes, so they form
// trees, which grow from the roots on the left and wrap as lines of text do.
import { byId, html, replace, svg } from "./dom.js";
import { count, plural, size } from "./format.js";
import { colourName } from "./sites.js";
import { nameOf, say, term } from "./words.js";

const NODE = { height: 44, row: 62, indent: 44, letter: 7.3, padding: 12, longest: 44 };
const MOST_PATHS = 8;
/** A group that many times smaller than the largest is left out. */
const MINOR = 1000;

/**
 * @typedef {object} PathNode
 * @property {string} title
 * @property {string} detail
 * @property {number} [site] a root has none
 * @property {string} edge the label of the reference that leads here
 * @property {boolean} weak
 * @property {string} [amount] of the objects that a path is about
 * @property {Map<string, PathNode>} children
 */

/** @param {string} text */
const clipped = (text) => ([...text].length > NODE.longest ? `${[...text].slice(0, NODE.longest - 1).join("")}…` : text);

/**
 * The width of text in the graph's fixed-width font, where Asian scripts take two places.
 * @param {string} text
 */
const span = (text) => [...clipped(text)].reduce((width, c) => width + (c > "\u2e7f" ? 2 : 1) * NODE.letter, 0);

/** @param {PathNode} node */
const boxWidth = (node) => Math.max(span(node.title), span(node.detail)) + 2 * NODE.padding;

/** @param {Step} step */
function edgeLabel({ via = "", strength, repeats, skipped }) {
  return [nameOf(via), strength && `(${term(strength)})`, repeats && `×${count(repeats + 1)}`, skipped && `… ${plural(skipped, "step")}`].filter(Boolean).join(" ");
}

/** @type {(run: Run, list: Held[]) => PathNode[]} */
function forest(run, list) {
  /** @type {(siblings: Map<string, PathNode>, node: Omit<PathNode, "children">) => PathNode} */
  const merge = (siblings, node) => {
    const key = JSON.stringify(node);
    const merged = siblings.get(key) ?? { ...node, children: new Map() };
    siblings.set(key, merged);
    return merged;
  };
  const roots = new Map();
  for (const { path, objects, bytes } of list) {
    let node = merge(roots, { title: nameOf(path.root), detail: say("%s root", term(path.kind)), edge: "", weak: false });
    path.steps.forEach((step, i) => {
      const { name, site } = run.groups[step.group];
      const from = path.steps[i - 1];
      node = merge(node.children, { title: name, detail: run.sites[site].name, site, edge: from ? edgeLabel(from) : "", weak: Boolean(from?.strength) });
    });
    if (objects && bytes) node.amount ??= objects > 1 ? say("%s in %s like it", size(bytes), count(objects)) : size(bytes);
  }
  return [...roots.values()];
}

/** @type {(run: Run, node: PathNode, x: number, y: number, width: number) => SVGElement} */
function box(run, node, x, y, width) {
  const site = node.site;
  const linked = site !== undefined && run.sites[site].file >= 0;
  return svg(linked ? "a" : "g", { class: site === undefined ? "node root" : "node", href: linked ? `#site-${site}` : undefined, transform: `translate(${x} ${y})` },
    svg("title", {}, node.title),
    svg("rect", { width, height: NODE.height, rx: 8 }),
    site !== undefined && svg("path", { d: `M5 9v${NODE.height - 18}`, style: `stroke: var(--${colourName(run, site)})` }),
    svg("text", { class: "title", x: NODE.padding + 2, y: 19 }, clipped(node.title)),
    svg("text", { x: NODE.padding + 2, y: 35 }, clipped(node.detail)));
}

/** @type {(run: Run, trees: PathNode[], width: number) => SVGElement} */
function graph(run, trees, width) {
  const drawing = svg("svg", { role: "group", "aria-label": say("Paths from roots to objects") });
  let row = 0;
  let right = 0;
  const top = () => 4 + row * NODE.row;
  /** @type {(node: PathNode, x: number) => void} */
  const place = (node, x) => {
    const y = top();
    const end = x + boxWidth(node);
    const children = [...node.children.values()];
    drawing.append(box(run, node, x, y, end - x));
    if (node.amount) {
      drawing.append(svg("text", { class: "amount", x: end + 10, y: y + NODE.height / 2 + 4 }, node.amount));
      right = Math.max(right, end + 14 + span(node.amount));
    }
    right = Math.max(right, end + 4);
    if (node.amount || children.length === 0) row++;
    for (const child of children) {
      const length = child.edge ? span(child.edge) + 30 : 36;
      const wraps = end + length + boxWidth(child) + span(child.amount ?? "") + 20 > width;
      if (wraps && top() === y) row++;
      const level = top() + NODE.height / 2;
      const from = wraps ? NODE.indent : end;
      const down = `M${end - 20} ${y + NODE.height}`;
      let bend = top() === y ? `M${end} ${level}` : `${down}V${level - 10}q0 10 10 10`;
      if (wraps) bend = `${down}V${top() - 14}q0 6 -6 6H${from - 10}q-10 0 -10 10V${level - 10}q0 10 10 10`;
      drawing.prepend(
        svg("path", { class: child.weak ? "edge weak" : "edge", d: `${bend}H${from + length - 2}` }),
        svg("path", { class: "edge", d: `M${from + length - 8} ${level - 4}l6 4l-6 4` }),
        svg("text", { x: from + 10, y: level - 6 }, clipped(child.edge)));
      place(child, from + length);
    }
  };
  for (const tree of trees) place(tree, 4);
  drawing.setAttribute("width", String(right));
  drawing.setAttribute("height", String(row * NODE.row));
  return drawing;
}

/**
 * Returns the paths to a trace's largest groups: the program's, if any are alive.
 * @type {(run: Run, snapshot: Snapshot | undefined) => Held[]}
 */
export function largestHeld(run, snapshot) {
  const all = [...(snapshot?.largest ?? []), ...(snapshot?.held ?? [])];
  /** @param {Held} held */
  const target = ({ path }) => path.steps[path.steps.length - 1].group;
  const distinct = [...Map.groupBy(all, target).values()].map((alike) => alike[0]).sort((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0));
  const own = distinct.filter((held) => run.sites[run.groups[target(held)].site].own);
  const listed = (own.length > 0 ? own : distinct).slice(0, MOST_PATHS);
  return listed.filter((held) => (held.bytes ?? 0) * MINOR >= (listed[0].bytes ?? 0));
}

/** @type {(run: Run, list: Held[], when: string) => void} */
export function showPaths(run, list, when) {
  byId("paths-when").textContent = when;
  replace(byId("paths"), [list.length > 0 ? graph(run, forest(run, list), byId("paths").clientWidth) : html("p", { class: "aside" }, say("No paths were traced."))]);
}
