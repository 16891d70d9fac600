/**
 * Wraps `work` so that runs never overlap, and one more run follows any that were asked for
 * meanwhile. Replies then arrive in order, and the last one is for the newest state.
 * @param {() => Promise<unknown>} work
 */
export function oneAtATime(work) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Repeats `work`, with a gap after each run, while it is started and the page can be seen. */
export class Poll {
  #started = false;
  #timer = 0;
  #run;

  /** @param {() => Promise<unknown>} work It must not throw. @param {number} gapMs */
  constructor(work, gapMs) {
    this.#run = oneAtATime(async () => {
      clearTimeout(this.#timer);
      if (!this.#started) return;
      if (!document.hidden) await work();
      this.#timer = setTimeout(this.#run, gapMs);
    });
  }

  start() {
    this.#started = true;
    this.now();
  }

  /** Cuts the gap short. */
  now() {
    this.#run();
  }

  stop() {
    this.#started = false;
  }
}
