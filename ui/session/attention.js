// Passes on what the window says of input and focus, from which the server divides a task's time.

import { sessionApi } from "../lib/api/session.js";
import { oneAtATime } from "../lib/pace.js";

/** @import { Attention } from "../generated/api.js" */

export class AttentionRelay {
  #focused = true;
  #input = false;
  #inTask = false;

  constructor() {
    addEventListener("ty-attention", (event) => {
      const { focused, input } = /** @type {CustomEvent<Attention>} */ (event).detail;
      this.#focused = focused;
      this.#input ||= input;
      if (this.#inTask) this.#send();
    });
  }

  /** A task may begin while the person is in another window. @param {boolean} inTask */
  set inTask(inTask) {
    if (inTask && !this.#inTask) this.#send();
    this.#inTask = inTask;
  }

  #send = oneAtATime(async () => {
    const attention = { focused: this.#focused, input: this.#input };
    this.#input = false;
    // The kiosk says so itself if the server is gone.
    await sessionApi.attend(attention).catch(() => {});
  });
}
