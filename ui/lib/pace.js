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
