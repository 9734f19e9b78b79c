// The position in the run, and the buttons, slider and keys that move it.
import { byId, html, replace } from "./dom.js";
import { say, term } from "./words.js";

const STEP_MS = 1500;

export class Player {
  /**
   * @param {Moment[]} moments at least one
   * @param {(index: number, phase: number, animate: boolean) => void} show
   */
  constructor(moments, show) {
    this.moments = moments;
    this.show = show;
    this.index = -1;
    this.phase = 0;
    this.timer = 0;
    this.slider = /** @type {HTMLInputElement} */ (byId("position"));
    this.slider.max = String(moments.length - 1);
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    /** @type {Record<string, () => void>} */
    const actions = {
      first: () => this.jump(0),
      back: () => this.step(-1),
      play: () => (this.timer ? this.pause() : this.play()),
      forward: () => this.step(1),
      last: () => this.jump(moments.length - 1),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    document.addEventListener("keydown", (event) => {
      const owned = event.target instanceof Element && event.target.closest("input:not(#position), select, #source, #paths");
      if (owned || event.altKey || event.ctrlKey || event.metaKey) return;
      const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (way && event.shiftKey) this.jump(this.index + way);
      else if (way) this.step(way);
      else if (event.key === "p") actions.play();
      else return;
      event.preventDefault();
      byId("heap-card").scrollIntoView({ block: "nearest" });
    });
  }

  /**
   * Goes to a moment, as the reader asked.
   * @param {number} index
   */
  jump(index, phase = 0) {
    this.pause();
    if (this.moments[index]) this.move(index, phase);
  }

  /** @param {number} way 1 or -1 */
  step(way) {
    const phase = this.phase + way;
    if (this.moments[this.index].frames[phase]) this.jump(this.index, phase);
    else this.jump(this.index + way, way > 0 ? 0 : (this.moments[this.index - 1]?.frames.length ?? 1) - 1);
  }

  /** Plays the moments that have a map. From the end, it starts again. */
  play() {
    const advance = () => {
      const next = this.moments.findIndex((m, i) => i > this.index && m.mapped);
      if (this.moments[this.index].frames[this.phase + 1]) this.move(this.index, this.phase + 1);
      else if (next >= 0) this.move(next, 0);
      else this.pause();
    };
    this.timer = setInterval(advance, STEP_MS);
    this.announce(true);
    byId("heap-card").scrollIntoView({ block: "nearest" });
    if (this.index === this.moments.length - 1) this.move(0, 0);
    else advance();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.announce(false);
  }

  /** @param {boolean} playing */
  announce(playing) {
    byId("play").classList.toggle("playing", playing);
    byId("play-label").textContent = playing ? say("Pause") : say("Play");
  }

  /**
   * @param {number} index
   * @param {number} phase
   */
  move(index, phase) {
    const moment = this.moments[index];
    const phases = byId("phases");
    const onward = index === this.index && phase === this.phase + 1;
    if (index !== this.index) {
      replace(phases, moment.frames.map((frame, i) => {
        const button = html("button", { type: "button" }, term(frame.phase));
        button.addEventListener("click", () => this.jump(index, i));
        return button;
      }));
    }
    [...phases.children].forEach((button, i) => button.setAttribute("aria-pressed", String(i === phase)));
    this.index = this.slider.valueAsNumber = index;
    this.phase = phase;
    this.slider.setAttribute("aria-valuetext", moment.title);
    this.show(index, phase, onward);
  }
}
