// Puts the page together. Its parts meet only here, and through links:
// #gc-3, #gc-3-marked, #error-0, #end, #site-5 and #paths-2 (those of a note).
import { Address } from "./address.js";
import { showAges } from "./ages.js";
import { showAreas } from "./areas.js";
import { showCaption } from "./caption.js";
import { byId, html } from "./dom.js";
import { HeapMap } from "./heapmap.js";
import { momentsOf, tracedNear } from "./moments.js";
import { openingOf } from "./opening.js";
import { largestHeld, showPaths } from "./paths.js";
import { Player } from "./player.js";
import { showRetained } from "./retained.js";
import { SourceView } from "./source.js";
import { offerThemes } from "./theme.js";
import { nameLongestPause, scaleFor, Timeline } from "./timeline.js";
import { say, useLanguage } from "./words.js";

/** @type {(run: Run, moments: Moment[], address: Address) => Player} */
function startPlayer(run, moments, address) {
  const timeline = new Timeline(byId("timeline"), run.history, scaleFor([run.history]), 96);
  const map = new HeapMap(run);
  /** @type {Moment | undefined} */
  let shown;
  const player = new Player(moments, (index, phase, animate) => {
    const moment = moments[index];
    map.show(moment, phase, animate);
    showCaption(run, moment, phase);
    address.follow(moment, phase, player.timer !== 0);
    // Until a collection ends, the table of the one before it is in force.
    showAges(run, moments, moment.frames[phase].phase === "after" ? index : index - 1);
    if (moment === shown) return;
    shown = moment;
    const traced = tracedNear(moments, index);
    timeline.point(moment);
    showAreas(run, traced);
    if (traced) showPaths(run, largestHeld(run, traced.snapshot), traced.when);
  });
  timeline.onPick(moments, (index) => player.jump(index));
  nameLongestPause(byId("longest"), run.history);
  return player;
}

/** @param {Run} run */
function explainRun(run) {
  const moments = momentsOf(run);
  if (run.otherCollector) byId("stage").before(html("p", { class: "card", id: "other-collector" }, run.otherCollector));
  byId("stage").hidden = moments.length === 0;
  const dump = run.snapshots.find((s) => s.moment === "dump");
  showPaths(run, largestHeld(run, dump), dump ? say("in the dump") : "");
  showRetained(run);
  const address = new Address();
  const player = moments.length > 0 ? startPlayer(run, moments, address) : undefined;
  /** @param {Note} note */
  const drawPaths = ({ paths = [], word }) => showPaths(run, paths.map((path) => ({ path })), say("paths|of %s", word));
  const open = () => {
    const { index, note } = openingOf(run, moments);
    player?.jump(index);
    if (note?.paths) drawPaths(note);
  };
  const source = document.getElementById("source") ? new SourceView(run) : undefined;
  const follow = () => {
    const [, key, kind, number, phase] = /^#((gc|error|site|paths)-(\d+)|end)(?:-(\w+))?$/.exec(location.hash) ?? [];
    const note = run.notes[Number(number)];
    const index = moments.findIndex((m) => m.key === key);
    if (kind === "site" && run.sites[Number(number)]) {
      source?.reveal(Number(number));
    } else if (kind === "paths" && note?.paths) {
      drawPaths(note);
      byId("paths").focus();
    } else if (index >= 0) {
      player?.jump(index, Math.max(0, moments[index].frames.findIndex((f) => f.phase === phase)));
      byId("heap-card").scrollIntoView({ block: "nearest" });
      byId("heap-card").focus({ preventScroll: true });
    } else if (!location.hash) {
      open();
    }
    address.cancel(); // it says where we are already
  };
  addEventListener("hashchange", follow);
  // A link to where the address already points raises no hashchange.
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) follow();
  });
  if (location.hash) open();
  follow();
}

/** @param {(RunHistory | null)[]} histories */
function compareRuns(histories) {
  const scale = scaleFor(histories.filter((history) => history !== null));
  histories.forEach((history, i) => history && new Timeline(byId(`timeline-${i}`), history, scale, 120));
}

/** @param {string[]} reports each run's own page, or "" */
function linkReports(reports) {
  reports.forEach((page, i) => {
    if (page) Object.assign(byId(`report-${i}`), { href: URL.createObjectURL(new Blob([page], { type: "text/html" })), target: "_blank" });
  });
}

/** The switch of language leads to the same moment. */
function keepPlaceInTranslation() {
  const link = document.getElementById("translation");
  if (link instanceof HTMLAnchorElement) link.addEventListener("click", () => (link.hash = location.hash));
}

/** The page calls this once all the modules have loaded. */
export function start() {
  offerThemes();
  const data = JSON.parse(byId("data").textContent ?? "");
  useLanguage(data.messages, data.run?.names);
  keepPlaceInTranslation();
  if (data.run) explainRun({ ...data.run, ...data.collector });
  if (data.histories) compareRuns(data.histories);
  if (data.reports) linkReports(data.reports);
}
