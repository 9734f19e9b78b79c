// The program's source, with the bytes that each line allocated, sent to old and left alive.
import { byId, html, replace } from "./dom.js";
import { largest, size, sum } from "./format.js";
import { swatch } from "./sites.js";
import { say } from "./words.js";

const KEYWORDS = "abstract assert boolean break byte case catch char class continue default do double else enum extends false final finally float for if implements import instanceof int interface long native new null package private protected public record return short static super switch synchronized this throw throws true try var void volatile while";
// Comments, then literals, then keywords. Colouring goes line by line, so a
// comment's later lines are known by their leading star.
const TOKENS = new RegExp(`(//.*|/\\*.*?(?:\\*/|$)|^\\s*\\*(?:[ /].*|$))|("(?:\\\\.|[^"\\\\])*"?|'(?:\\\\.|[^'\\\\])')|\\b(${KEYWORDS.replaceAll(" ", "|")})\\b`);
const TOKEN_CLASSES = ["", "comment", "literal", "keyword"];

/** @param {"born" | "promoted" | "live"} column */
const columnName = (column) => ({ born: say("allocated"), promoted: say("to old"), live: say("alive") })[column];

/** @param {string} line */
function coloured(line) {
  const code = html("td", { class: "code" });
  line.split(TOKENS).forEach((part, i) => {
    const kind = TOKEN_CLASSES[i % TOKEN_CLASSES.length];
    if (part) code.append(kind ? html("span", { class: kind }, part) : part);
  });
  return code;
}

export class SourceView {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.file = -1;
    this.box = byId("source");
    /** @type {("born" | "promoted" | "live")[]} */
    this.columns = run.history.spaces.includes("old") ? ["born", "promoted", "live"] : ["born", "live"];
    this.most = this.columns.map((column) => largest(run.sites.slice(1).map((s) => s[column] ?? 0)));
    this.chooser = /** @type {HTMLSelectElement} */ (byId("files"));
    replace(this.chooser, run.files.map((file) => html("option", {}, file.name)));
    this.chooser.addEventListener("change", () => this.open(this.chooser.selectedIndex));
    this.chooser.hidden = run.files.length === 0;
    if (run.files.length > 0) this.open(0);
    else replace(this.box, [html("p", { class: "aside" }, say("No line of the program allocated. If its classes are in a jar, name their package with --own as you record, or with RecordOwn in Go."))]);
  }

  /** @param {number} file */
  open(file) {
    if (file === this.file) return;
    this.file = this.chooser.selectedIndex = file;
    const { sites, files } = this.run;
    const lines = files[file].lines ?? [];
    const byLine = Map.groupBy([...sites.keys()].filter((i) => sites[i].file === file), (i) => sites[i].line ?? 0);
    // A line that the source lacks is listed by its methods.
    const missing = [...byLine.keys()].filter((n) => n < 1 || n > lines.length).sort((a, b) => a - b);
    const body = html("tbody");
    lines.forEach((text, i) => body.append(this.row(i + 1, text, byLine.get(i + 1) ?? [])));
    for (const n of missing) {
      const here = byLine.get(n) ?? [];
      body.append(this.row(n, here.map((i) => sites[i].method).join(", "), here));
    }
    replace(this.box, [
      html("table", {}, html("thead", {}, html("tr", {}, ...this.columns.map((c) => html("th", {}, columnName(c))), html("th", { colspan: 3 }))), body),
      lines.length === 0 && html("p", { class: "aside" }, say("The source was not found. Name its folder with --source-path.")),
    ]);
    const first = sites.findIndex((s) => s.file === file && s.letter === "A");
    if (first >= 0) this.centre(byId(`line-${sites[first].line ?? 0}`));
  }

  /**
   * @param {number} number
   * @param {string} text
   * @param {number[]} here the sites on the line
   */
  row(number, text, here) {
    const sites = this.run.sites;
    const figures = this.columns.map((column, c) => {
      const bytes = sum(here.map((i) => sites[i][column] ?? 0));
      if (bytes < 1024) return html("td", { class: "bytes few", "data-name": columnName(column) }, bytes > 0 && `${bytes} B`);
      return html("td", { class: "bytes", "data-name": columnName(column), style: `--share: ${(100 * bytes) / this.most[c]}%` }, size(bytes));
    });
    const lettered = here.find((i) => sites[i].letter);
    return html("tr", { id: `line-${number}`, tabindex: here.length > 0 ? -1 : undefined }, ...figures,
      html("td", {}, lettered !== undefined && swatch(this.run, lettered)), html("td", { class: "number" }, String(number || "")), coloured(text));
  }

  /** @param {HTMLElement} row */
  centre(row) {
    this.box.scrollTop = row.offsetTop - this.box.clientHeight / 2;
  }

  /**
   * Marks a site's line, and brings it into view.
   * @param {number} site
   */
  reveal(site) {
    const { file, line = 0 } = this.run.sites[site];
    if (file < 0) return;
    this.open(file);
    this.box.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = byId(`line-${line}`);
    row.setAttribute("aria-current", "true");
    this.centre(row);
    byId("source-card").scrollIntoView({ block: "nearest" });
    row.focus({ preventScroll: true });
  }
}
