import { setText } from "../lib/dom.js";
import { clock } from "../lib/format.js";

/** Counts on from the server's time, once a second. */
export class AttemptTimer extends HTMLElement {
  #tick = 0;

  connectedCallback() {
    this.setAttribute("role", "timer");
  }

  disconnectedCallback() {
    this.stop();
  }

  /** @param {number} elapsedMs @param {number | null} limitSeconds @param {boolean} [counts] */
  run(elapsedMs, limitSeconds, counts = true) {
    const startedAt = performance.now() - elapsedMs;
    const limit = limitSeconds === null ? "" : ` / ${clock(limitSeconds * 1000)}`;
    const show = () => {
      const elapsed = performance.now() - startedAt;
      setText(this, clock(elapsed) + limit);
      if (counts) this.#tick = setTimeout(show, 1000 - (elapsed % 1000));
    };
    this.stop();
    show();
  }

  stop() {
    clearTimeout(this.#tick);
  }
}
customElements.define("ty-attempt-timer", AttemptTimer);
