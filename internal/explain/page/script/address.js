// Keeps the player's place in the address, for Back, reload and links.

/** A drag or a held key makes one entry of the history; browsers also limit how fast those may come. */
const SETTLE_MS = 150;

export class Address {
  constructor() {
    this.timer = 0;
    addEventListener("beforeunload", () => this.cancel()); // a late entry would race with the next page
  }

  /**
   * @param {Moment} moment
   * @param {number} phase
   * @param {boolean} passing the player will go on by itself, so Back should not stop here
   */
  follow(moment, phase, passing) {
    const hash = `#${moment.key}${phase > 0 ? `-${moment.frames[phase].phase}` : ""}`;
    this.cancel();
    this.timer = setTimeout(() => {
      if (hash !== location.hash) history[passing ? "replaceState" : "pushState"](null, "", hash);
    }, SETTLE_MS);
  }

  cancel() {
    clearTimeout(this.timer);
  }
}
