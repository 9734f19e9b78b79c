// Shows the state of a running program, which it asks for twice a second. The server has chosen the words.

/** @typedef {{title: string, rows: string[][]}} Table the first row is the head */
/** @typedef {{word: string, headline: string, details?: string[], cure?: string}} Finding */
/**
 * @typedef {object} State
 * @property {string} program
 * @property {string} status
 * @property {string} longest
 * @property {{label: string, used: number, capacity: number}[] | null} spaces
 * @property {{label: string, kind: string, share: number}[] | null} pauses
 * @property {Table} holders
 * @property {Finding[] | null} findings
 * @property {{id: number, label: string}[] | null} marks
 * @property {boolean} ended
 * @property {boolean} controlled
 * @property {boolean} holding
 * @property {number} held the collection, or -1
 * @property {string} [step] of that, if it is a cycle
 */

const pollMillis = 500;
const words = /** @type {Record<string, string>} */ (document.body.dataset);
const part = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} text in which names stand between backquotes */
const prose = (text) => text.split("`").map((piece, i) => (i % 2 ? make("code", {}, piece) : piece));

/** @param {Finding} finding */
function drawFinding({ word, headline, details = [], cure }) {
  return make("article", {},
    make("p", {}, make("strong", {}, word), " ", ...prose(headline)),
    ...details.map((detail) => make("p", { className: "detail" }, ...prose(detail))),
    cure ? make("p", { className: "cure" }, make("b", {}, words.cure), " ", ...prose(cure)) : "");
}

/** @param {Table} table */
function drawTable({ title, rows }) {
  const lines = rows.map((row, i) => make("tr", {}, ...row.map((cell) => make(i ? "td" : "th", {}, ...prose(cell)))));
  return [make("h2", {}, title), rows.length > 1 ? make("table", {}, ...lines) : make("p", {}, words.none)];
}

/** @type {Map<string, string>} */
const drawn = new Map();

/**
 * Leaves a part alone while its data is the same, so that its text can be selected.
 * @type {(id: string, data: unknown, children: () => (Node | string)[]) => boolean}
 */
function redraw(id, data, children) {
  const text = JSON.stringify(data);
  if (drawn.get(id) === text) return false;
  drawn.set(id, text);
  part(id).replaceChildren(...children());
  return true;
}

/** @type {(path: string, method?: string) => Promise<Response>} */
async function ask(path, method = "GET") {
  const response = await fetch(path, { method });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {Error} error */
function complain(error) {
  part("problem").textContent = error.message;
}

async function compare() {
  const path = () => `difference?from=${part("from").value}&to=${part("to").value}`;
  const asked = path();
  /** @type {Table[]} */
  const tables = await (await ask(asked)).json();
  if (asked === path()) part("difference").replaceChildren(...tables.flatMap(drawTable));
}

/** @param {State} state */
function show(state) {
  const { spaces, pauses, findings, held } = state;
  for (const id of /** @type {const} */ (["program", "status", "longest"])) redraw(id, state[id], () => [state[id]]);
  redraw("spaces", spaces, () => (spaces ?? []).map((s) => make("label", {}, s.label, make("meter", { max: s.capacity || 1, value: s.used }))));
  redraw("pauses", pauses, () => (pauses ?? []).map((p) => make("div", { title: p.label, className: p.kind, style: `height: ${100 * p.share}%` })));
  redraw("holders", state.holders, () => drawTable(state.holders));
  redraw("findings", findings, () => findings?.map(drawFinding) ?? [words.noneYet]);
  part("trace").disabled = part("mark").disabled = state.ended || held >= 0;
  part("collect").disabled = part("trace").disabled || !state.controlled;
  part("hold").disabled = state.ended || !state.controlled;
  part("hold").checked = state.holding;
  part("next").hidden = part("phases").hidden = held < 0;
  part("phases").setAttribute("href", `report#gc-${held}${state.step ? `-${state.step}` : ""}`);

  const marks = state.marks ?? [];
  const options = () => marks.map((m) => make("option", { value: m.id }, m.label));
  part("moments").hidden = marks.length === 0;
  redraw("from", marks, options);
  if (redraw("to", marks, options) && marks.length > 0) {
    part("from").value = String(marks[Math.max(0, marks.length - 2)].id);
    part("to").value = String(marks[marks.length - 1].id);
    if (marks.length > 1) compare().catch(complain);
    else part("difference").textContent = words.singleMark;
  }
}

/** @param {string} action */
function act(action) {
  part("problem").textContent = "";
  ask(action, "POST").catch(complain);
}

async function poll(first = false) {
  try {
    /** @type {State} */
    const state = await (await ask("state")).json();
    show(state);
    if (first && !part("trace").disabled) act("trace");
  } catch (error) {
    const text = error instanceof TypeError ? words.stopped : String(error);
    redraw("status", text, () => [text]);
    if (error instanceof TypeError) {
      for (const id of ["trace", "collect", "mark", "hold", "next"]) part(id).disabled = true;
      return;
    }
  }
  setTimeout(poll, pollMillis);
}

for (const id of ["trace", "collect", "mark", "next"]) part(id).addEventListener("click", () => act(id));
for (const id of ["from", "to"]) part(id).addEventListener("change", () => compare().catch(complain));
part("hold").addEventListener("change", () => act(part("hold").checked ? "hold" : "release"));
poll(true);
