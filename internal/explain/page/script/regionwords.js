// What a phase shows in a heap of regions. The words follow the grids, where there are any.
import { plural, size, sum, time } from "./format.js";
import { regionsOfKind } from "./grid.js";
import { say, sentences } from "./words.js";

/** @type {(step: CycleStep) => string} */
function stepSentence(step) {
  const freed = sum(step.before ?? []) - sum(step.after ?? []);
  const took = time(step.pause ?? 0);
  if (step.name === "cleanup") return say("Cleanup (%s) ranks the old regions by what is alive in them. Later young collections empty those that are worth it.", took);
  return sentences(say("Remark (%s) ends the marking, so the dead in old are known.", took),
    freed > 0 ? say("Regions with nothing alive are freed at once: %s.", size(freed)) : say("No region is wholly dead."));
}

/** @type {(gc: Collection, phase: string) => string} */
export function cycleOutcome(gc, phase) {
  const steps = gc.steps ?? [];
  const step = steps.find((s) => s.name === phase);
  const aborted = steps.some((s) => s.name === "abort") && say("A full collection ended the cycle early.");
  if (step) return sentences(stepSentence(step), aborted);
  if (steps[0]?.name === "end") return say("The pause that started this cycle left old under the trigger, so it was undone before it marked anything.");
  return sentences(...steps.filter((s) => s.before).map(stepSentence), aborted) || say("The marking had not finished where the recording ends.");
}

/** @type {(gc: Collection, frames: Frame[], figures: string) => string} */
export function regionOutcome(gc, frames, figures) {
  if (gc.kind === "full") return sentences(say("Survivors slide together into fewer regions, which are all old now. Humongous objects stay where they are."), figures);
  const [before, after] = [frames[0].grid, frames.at(-1)?.grid];
  const starts = gc.variant === "Concurrent Start" && say("This pause also starts a marking cycle.");
  if (!before || !after) {
    const copied = gc.variant === "Mixed" ? say("The survivors of the young regions, and of some old ones, are copied into others.") : say("The survivors of the young regions are copied into others.");
    return sentences(copied, figures, starts);
  }
  const chosen = before.chosen ?? [];
  const old = chosen.filter((i) => before.kinds[i] === "O").length;
  const failed = chosen.filter((i) => after.kinds[i] === "O").length;
  const reclaimed = regionsOfKind(before, "HC") - regionsOfKind(after, "HC");
  const young = plural(chosen.length - old, "young region");
  return sentences(
    chosen.length === 0 && say("No region was young, so nothing is copied."),
    chosen.length > 0 && say("The survivors of %s are copied into others.", old ? say("%s and %s", young, plural(old, "old region")) : young),
    failed === 1 && say("There was no room for all, so 1 region could not be freed, and is old now."),
    failed > 1 && say("There was no room for all, so %s could not be freed, and are old now.", plural(failed, "region")),
    reclaimed > 0 && say("Dead humongous arrays give back %s.", plural(reclaimed, "region")),
    figures,
    starts,
  );
}
