// The run-time data areas beside the heap: stacks, metaspace and direct memory, and the roots.
import { byId, html, replace } from "./dom.js";
import { count, plural, size } from "./format.js";
import { siteLink, swatch } from "./sites.js";
import { say, term } from "./words.js";

/** @type {(name: string, used: number, bound: number | undefined, boundName: string) => HTMLElement} */
function gauge(name, used, bound, boundName) {
  return html("div", { class: "gauge" },
    html("span", {}, name),
    html("span", {}, html("b", {}, size(used)), Boolean(bound) && html("span", { class: "aside" }, ` ${boundName} ${size(bound ?? 0)}`)),
    html("span", { class: "bar" }, html("i", { style: `width: ${bound ? Math.min(100, (100 * used) / bound) : 0}%` })));
}

/** @type {(run: Run, frame: StackFrame) => HTMLElement} */
function stackFrame(run, frame) {
  const slots = (frame.slots ?? []).map((slot) => {
    const { name, site } = run.groups[slot.group];
    return html("li", {},
      html("span", { class: "slot" }, slot.name || say("slot %d", slot.index)), "→", swatch(run, site), siteLink(run, site, name),
      slot.stale && html("span", { class: "word finding" }, say("stale")));
  });
  const place = frame.line ? say("line %d · pc %d", frame.line, frame.pc) : `pc ${frame.pc}`;
  return html("li", { class: frame.own ? "frame own" : "frame" },
    html("div", {}, html("code", { title: frame.file }, frame.method), frame.native ? html("span", { class: "word" }, "native") : html("span", { class: "aside" }, place)),
    slots.length > 0 && html("ul", {}, ...slots));
}

/** @type {(run: Run, thread: Thread) => HTMLElement} */
function stack(run, { name, frames = [], omitted = 0 }) {
  const depth = frames.length + omitted;
  return html("details", { open: frames.some((f) => f.own) ? "" : undefined },
    html("summary", {}, html("bdi", {}, name), html("span", { class: "aside" }, ` ${plural(depth, "frame")}`)),
    html("ol", {}, ...frames.map((f) => stackFrame(run, f)), omitted > 0 && html("li", { class: "frame aside" }, say("%s outer frames", count(omitted)))));
}

/** @param {{kind: string, count: number}} roots */
function rootCount(roots) {
  const figure = count(roots.count);
  const [before, after] = say("roots|%s %s", figure, term(roots.kind)).split(figure);
  return html("li", {}, before, html("b", {}, figure), after);
}

/** @type {(run: Run, traced: Moment | undefined) => void} */
export function showAreas(run, traced) {
  if (!traced?.snapshot) {
    replace(byId("areas"), [html("p", { class: "aside" }, say("The recording has no trace."))]);
    return;
  }
  const { areas, threads = [], roots = [] } = traced.snapshot;
  /** @param {Thread} thread */
  const own = (thread) => Number(thread.frames?.some((f) => f.own) ?? false);
  byId("areas-when").textContent = traced.when;
  replace(byId("areas"), [
    html("div", { class: "stacks", tabindex: 0, role: "group", "aria-label": say("Thread stacks") }, ...threads.toSorted((a, b) => own(b) - own(a)).map((t) => stack(run, t))),
    areas.metaspaceLimit
      ? gauge(say("Metaspace"), areas.metaspaceUsed, areas.metaspaceLimit, say("limit"))
      : gauge(say("Metaspace"), areas.metaspaceUsed, areas.metaspaceThreshold, say("threshold")),
    gauge(say("Direct memory"), areas.direct?.bytes ?? 0, areas.directLimit, say("limit")),
    html("ul", { class: "roots", "aria-label": say("Roots by kind") }, html("li", {}, say("Roots")), ...roots.map(rootCount)),
  ]);
}
