// What a phase shows in a heap of regions. The words follow the grids, where there are any.
import { plural, size, sum, time } from "./format.js";
import { regionsOfKind } from "./grid.js";

/** @type {(step: CycleStep) => string} */
function stepSentence(step) {
  const freed = sum(step.before ?? []) - sum(step.after ?? []);
  const took = time(step.pause ?? 0);
  if (step.name === "cleanup") return `Cleanup (${took}) ranks the old regions by what is alive in them. Later young collections empty those that are worth it.`;
  return `Remark (${took}) ends the marking, so the dead in old are known. ${freed > 0 ? `Regions with nothing alive are freed at once: ${size(freed)}.` : "No region is wholly dead."}`;
}

/** @type {(gc: Collection, phase: string) => string} */
export function cycleOutcome(gc, phase) {
  const steps = gc.steps ?? [];
  const step = steps.find((s) => s.name === phase);
  const aborted = steps.some((s) => s.name === "abort") ? " A full collection ended the cycle early." : "";
  if (step) return stepSentence(step) + aborted;
  if (steps[0]?.name === "end") return "The pause that started this cycle left old under the trigger, so it was undone before it marked anything.";
  return steps.filter((s) => s.before).map(stepSentence).join(" ") + aborted || "The run ended during the marking.";
}

/** @type {(gc: Collection, frames: Frame[], figures: string) => string} */
export function regionOutcome(gc, frames, figures) {
  if (gc.kind === "full") return `Survivors slide together into fewer regions, which are all old now. Humongous objects stay where they are. ${figures}`;
  const [before, after] = [frames[0].grid, frames.at(-1)?.grid];
  const starts = gc.variant === "Concurrent Start" ? " This pause also starts a marking cycle." : "";
  if (!before || !after) return `The survivors of the young regions${gc.variant === "Mixed" ? ", and of some old ones," : ""} are copied into others. ${figures}${starts}`;
  const chosen = before.chosen ?? [];
  const old = chosen.filter((i) => before.kinds[i] === "O").length;
  const failed = chosen.filter((i) => after.kinds[i] === "O").length;
  const reclaimed = regionsOfKind(before, "HC") - regionsOfKind(after, "HC");
  return [
    chosen.length === 0 && "No region was young, so nothing is copied.",
    chosen.length > 0 && `The survivors of ${plural(chosen.length - old, "young region")}${old ? ` and ${plural(old, "old region")}` : ""} are copied into others.`,
    failed > 0 && `There was no room for all, so ${plural(failed, "region")} could not be freed, and ${failed === 1 ? "is" : "are"} old now.`,
    reclaimed > 0 && `Dead humongous arrays give back ${plural(reclaimed, "region")}.`,
    figures,
  ].filter(Boolean).join(" ") + starts;
}
