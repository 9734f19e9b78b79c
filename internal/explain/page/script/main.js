// Puts the page together. Its parts meet only here, and through links:
// #gc-3, #gc-3-marked, #error-0, #end, #site-5 and #paths-2 (those of a note).
import { showAges } from "./ages.js";
import { showAreas } from "./areas.js";
import { showCaption } from "./caption.js";
import { byId, html } from "./dom.js";
import { HeapMap } from "./heapmap.js";
import { momentsOf, tracedNear, whenTraced } from "./moments.js";
import { largestHeld, showPaths } from "./paths.js";
import { Player } from "./player.js";
import { SourceView } from "./source.js";
import { offerThemes } from "./theme.js";
import { scaleFor, Timeline } from "./timeline.js";

/** @type {(run: Run, moments: Moment[]) => Player} */
function startPlayer(run, moments) {
  const timeline = new Timeline(byId("timeline"), run.history, scaleFor([run.history]), 96);
  const map = new HeapMap(run);
  /** @type {Moment | undefined} */
  let shown;
  const player = new Player(moments, (index, phase, animate) => {
    const moment = moments[index];
    map.show(moment, phase, animate);
    showCaption(run, moment, phase);
    // Until a collection ends, the table of the one before it is in force.
    showAges(run, moments, moment.frames[phase].phase === "after" ? index : index - 1);
    if (moment === shown) return;
    shown = moment;
    const traced = tracedNear(moments, index);
    timeline.point(moment);
    showAreas(run, traced);
    if (traced) showPaths(run, largestHeld(run, traced.snapshot), whenTraced(traced));
  });
  timeline.onPick(moments, (index) => player.jump(index));
  player.jump(moments.length - 1);
  return player;
}

/** @param {Run} run */
function explainRun(run) {
  const moments = momentsOf(run);
  if (run.otherCollector) byId("stage").before(html("p", { class: "card", id: "other-collector" }, run.otherCollector));
  byId("stage").hidden = moments.length === 0;
  const dump = run.snapshots.find((s) => s.moment === "dump");
  showPaths(run, largestHeld(run, dump), dump ? "in the dump" : "");
  const player = moments.length > 0 ? startPlayer(run, moments) : undefined;
  const source = document.getElementById("source") ? new SourceView(run) : undefined;
  const follow = () => {
    const [, key, kind, number, phase] = /^#((gc|error|site|paths)-(\d+)|end)(?:-(\w+))?$/.exec(location.hash) ?? [];
    const note = run.notes[Number(number)];
    const index = moments.findIndex((m) => m.key === key);
    if (kind === "site" && run.sites[Number(number)]) {
      source?.reveal(Number(number));
    } else if (kind === "paths" && note?.paths) {
      showPaths(run, note.paths.map((path) => ({ path })), `of ${note.word}`);
      byId("paths").focus();
    } else if (index >= 0) {
      player?.jump(index, Math.max(0, moments[index].frames.findIndex((f) => f.phase === phase)));
      byId("heap-card").scrollIntoView({ block: "nearest" });
      byId("heap-card").focus({ preventScroll: true });
    }
  };
  addEventListener("hashchange", follow);
  // A link to where the address already points raises no hashchange.
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) follow();
  });
  follow();
}

/** @param {(RunHistory | null)[]} histories */
function compareRuns(histories) {
  const scale = scaleFor(histories.filter((history) => history !== null));
  histories.forEach((history, i) => history && new Timeline(byId(`timeline-${i}`), history, scale, 120));
}

/** The page calls this once all the modules have loaded. */
export function start() {
  offerThemes();
  const data = JSON.parse(byId("data").textContent ?? "");
  if (data.run) explainRun({ ...data.run, ...data.collector });
  if (data.histories) compareRuns(data.histories);
}
