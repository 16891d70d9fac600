import { sitesApi } from "../../lib/api/sites.js";
import { fill } from "../../lib/dom.js";
import { oneAtATime } from "../../lib/pace.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { RefusedList } from "./refused-list.js";

/** @import { Workbench } from "../workbench.js" */

/** What the gateway refused during a draft's last take. */
export class RefusedHosts extends HTMLElement {
  /** @type {string[]} */
  #origins = [];
  /** @type {unknown[]} */
  #sites = [];
  #shown = "";
  #list = new RefusedList(() => this.#read());
  #problem = new ProblemNote();

  connectedCallback() {
    this.hidden = this.#origins.length === 0;
    fill(this, this.#list, this.#problem);
  }

  /** @param {Workbench} workbench */
  set workbench({ draft, take }) {
    const origins = (take?.refused_hosts ?? []).map(({ origin }) => origin);
    this.#origins = origins.filter((origin) => /^https?:\/\//.test(origin));
    this.#sites = [Object(draft.template).sites ?? []].flat();
    this.hidden = this.#origins.length === 0;
    // The workbench comes anew with every edit, which changes none of this.
    const shown = JSON.stringify([this.#origins, this.#sites]);
    if (shown !== this.#shown && !this.hidden) this.#read();
    this.#shown = shown;
  }

  /** @type {() => Promise<void>} */
  #read = oneAtATime(() =>
    this.#problem.guard(async () => {
      const setups = await sitesApi.setups();
      const packs = this.#sites.flatMap((site) => setups.filter((pack) => pack.site === site));
      this.#list.show(this.#origins, packs, "It holds from the next take on.");
    }, this.#read),
  );
}
customElements.define("ty-refused-hosts", RefusedHosts);
