// The words above the heap map: why this collection ran, and what its phase shows.
import { byId, html, replace } from "./dom.js";
import { size, sum, time } from "./format.js";
import { cycleOutcome, regionOutcome } from "./regionwords.js";
import { siteLink, swatch } from "./sites.js";
import { say, sentences, term } from "./words.js";

/** @returns {Record<string, string>} */
const reasons = () => ({
  "eden-full": say("Eden has no room for the next object."),
  "heap-full": say("The heap has no room for the next object."),
  "guarantee-refused": say("Old cannot promise room for what a young collection might promote."),
  "promotion-failed": say("A young collection met a live object that fitted nowhere."),
  "old-full": say("Old cannot take the request, or has had to grow."),
  occupancy: say("Use has passed the collector’s trigger."),
  explicit: say("A collection was asked for."),
  "metaspace-threshold": say("Class metadata has passed its threshold."),
  "last-resort": say("Nothing else made room, so all soft references are cleared before giving up."),
  ergonomics: say("Old has less room than a young collection is expected to promote."),
  mixed: say("Eden is collected, and with it the old regions that have least alive."),
  preventive: say("Any more allocation would leave too few regions to copy the survivors into."),
  humongous: say("An object of over half a region was asked for."),
  periodic: say("No collection has run for a while."),
  "evacuation-failed": say("A young collection ran out of regions to copy into."),
});

/**
 * Says which spaces a collection gave another size. A survivor space is known by its place, since the two change roles.
 * @param {Frame[]} frames
 */
function resizing(frames) {
  const [before, after] = [frames[0].spaces ?? [], frames.at(-1)?.spaces ?? []];
  const changes = after.filter((space, i) => before[i] && before[i].capacity !== space.capacity).map((space) => say("“%s” has %s", term(space.name), size(space.capacity)));
  return changes.length > 0 ? say("The spaces are resized: %s.", changes.join(say(", "))) : "";
}

/**
 * Says what stopped a young collection, if anything did. The next collection's reason tells, or else an eden that is not empty.
 * @type {(history: RunHistory, gc: Collection) => "refused" | "failed" | undefined}
 */
function setback({ collections, spaces }, gc) {
  if (gc.kind !== "young") return undefined;
  const next = collections.find((c) => c.id === gc.id + 1)?.word;
  if (next === "promotion-failed") return "failed";
  if (next === "guarantee-refused" && gc.after.every((used, i) => used === gc.before[i])) return "refused";
  if (!(gc.after[spaces.indexOf("eden")] > 0)) return undefined;
  return gc.after.every((used, i) => used === gc.before[i]) ? "refused" : "failed";
}

/** @type {(run: Run, gc: Collection) => string} */
const levelsOf = ({ history }, gc) => history.spaces.map((name, i) => `${term(name)} ${size(gc.before[i])} → ${size(gc.after[i])}`).join(say(", "));

/** @type {(run: Run, gc: Collection, frames: Frame[]) => string} */
function outcome({ motion, regionSize, history }, gc, frames) {
  const freed = size(Math.max(0, sum(gc.before) - sum(gc.after)));
  const figures = gc.promoted ? say("%s was freed, and %s reached old.", freed, size(gc.promoted)) : say("%s was freed.", freed);
  if (regionSize) return regionOutcome(gc, frames, figures);
  const stopped = setback(history, gc);
  if (stopped === "refused") return say("The young collection was refused: old could not promise room for what it might promote. Nothing was copied or freed, and a full collection follows.");
  if (stopped === "failed") return say("A survivor fitted nowhere, so eden could not be emptied, and a full collection follows.");
  if (gc.kind === "young") return sentences(say("Survivors are copied out, and the dead are simply left behind."), figures);
  if (gc.kind === "cycle") return say("What was dead when marking began is swept where it lies. What the program made meanwhile stays until the next cycle.");
  if (gc.kind === "count") return sentences(say("Objects whose count is zero are freed where they lie."), figures);
  if (motion === "flips") return sentences(say("Survivors are copied to the other half, and the halves change roles."), figures);
  if (motion === "slides") return sentences(say("Survivors slide together, which leaves the free space in one piece."), figures);
  return sentences(say("The dead are swept where they lie, which leaves gaps. Nothing moves."), figures);
}

/** @param {string} text whose options a browser would break after their dash */
const withOptionsWhole = (text) => text.split(/(\B-X[-\w:+=]+)/).map((part, i) => (i % 2 ? html("span", { class: "option" }, part) : part));

/** @type {(run: Run, moment: Moment, phase: string) => import("./dom.js").Child[]} */
function sentence(run, { gc, snapshot, key, frames, mapped }, phase) {
  const live = snapshot ? say("%s of the %s in use is strongly reachable.", size(snapshot.live.bytes), size(sum(snapshot.spaces.map((s) => s.used)))) : "";
  if (key === "end" && run.running) return [sentences(say("The heap when a trace was asked for. The program went on."), live)];
  if (!gc) return [key === "end" ? sentences(say("The heap as the program left it."), live) : sentences(say("The heap when the error was thrown."), live)];
  if (run.regionSize && gc.kind === "cycle" && phase !== "before") return [cycleOutcome(gc, phase)];
  if (phase === "after") return [sentences(outcome(run, gc, frames), mapped && resizing(frames))];
  if (phase === "marked" && gc.kind === "count") return [sentences(say("Counting does not trace. This trace was made for the page, and shows what is really dead."), live)];
  if (phase === "marked" && !run.regionSize && setback(run.history, gc) === "refused") return [sentences(say("This collection is refused before it traces. This trace was made for the page."), live)];
  if (phase === "marked") return [sentences(say("Following references from the roots tells the living from the dead."), live)];
  const reason = run.maps.find((m) => m.collection === gc.id)?.reason;
  if (reason) return withOptionsWhole(reason.replace(/^[a-z](?=[a-z']* )/, (letter) => letter.toUpperCase()).replaceAll("`", ""));
  return [sentences(reasons()[gc.word], gc.kind !== "cycle" && run.sites[0].name && say("In this collection: %s.", levelsOf(run, gc)))];
}

/** @type {(run: Run, site: number | undefined) => import("./dom.js").Child[]} */
function standing(run, site) {
  if (!site) return [];
  const { file, line = 0 } = run.sites[site];
  return [html("span", { class: "aside" }, say("The program stands at")), swatch(run, site), siteLink(run, site), html("code", {}, run.files[file]?.lines?.[line - 1]?.trim())];
}

/** @param {Collection} gc */
const kindOf = ({ kind, variant }) => (variant ? say("%s (%s)", term(kind), variant) : term(kind));

/** @type {(run: Run, moment: Moment, phase: number) => void} */
export function showCaption(run, moment, phase) {
  const gc = moment.gc;
  const links = new Map();
  run.notes.forEach((note, i) => {
    const applies = gc && note.collections?.some(([first, last]) => first <= gc.id && gc.id <= last);
    if (applies && !links.has(note.word)) {
      // A note has the figures of one collection. Any other has its own in its first caption.
      const another = note.example !== undefined && run.history.collections[note.example] !== gc;
      links.set(note.word, html("a", { class: note.finding ? "word finding" : "word", href: another ? `#${moment.key}` : `#note-${i}` }, note.word));
    }
  });
  replace(byId("moment"), [
    html("strong", {}, moment.title),
    gc && html("span", { class: "aside" }, gc.span ? say("a cycle of %s, paused for %s in all", time(gc.span), time(gc.pause)) : say("%s, %s", kindOf(gc), time(gc.pause))),
    gc && !links.has(gc.word) && html("span", { class: "word" }, gc.word),
    ...links.values(),
  ]);
  replace(byId("standing"), standing(run, gc?.site));
  replace(byId("caption"), [
    ...sentence(run, moment, moment.frames[phase].phase),
    !moment.mapped && html("span", { class: "aside" }, say(" No map was kept of this moment, so only the levels are shown.")),
  ]);
}
