import { el, fill, setText, syncList } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { icon } from "../../parts/icons.js";
import { ACCESS, HostOffer } from "./host-offer.js";

/** @import { SiteSetup } from "../../generated/api.js" */

/** The hosts that the gateway refused, folded into one line. It is hidden while there are none. */
export class RefusedList extends HTMLElement {
  #count = el("span");
  #about = el("p", { class: "muted" });
  #list = el("ul");
  #onChosen;

  /** @param {() => unknown} onChosen */
  constructor(onChosen) {
    super();
    this.#onChosen = onChosen;
    const summary = el("summary", {}, icon("warning"), this.#count, icon("down"));
    fill(this, el("details", {}, summary, this.#about, this.#list));
  }

  connectedCallback() {
    this.hidden = !this.#list.hasChildNodes();
  }

  /**
   * @param {string[]} origins @param {SiteSetup[]} packs Those of the sites in use.
   * @param {string} then When a choice takes effect.
   */
  show(origins, packs, then) {
    const declared = packs.flatMap(({ hosts }) => hosts).filter((it) => it.access !== "refused");
    const rows = origins.map((origin) => ({
      origin,
      access: declared.find((host) => host.origin === origin)?.access,
      packs: packs.map(({ name, path }) => [name, path]),
    }));
    this.hidden = rows.length === 0;
    setText(this.#count, `Refused: ${counted(rows.length, "other host")}`);
    const offer = `Allow one only if the pages do not work without it. ${then}`;
    setText(this.#about, packs.length > 0 ? offer : "Built-in sites reach no other hosts.");
    syncList(
      this.#list,
      rows,
      ({ origin }) => origin,
      ({ origin, access }) => {
        if (!access && packs.length > 0) {
          return el("li", {}, new HostOffer(origin, packs, this.#onChosen));
        }
        const state = access && el("span", { class: "muted" }, ACCESS[access]);
        return el("li", { class: "settled" }, el("code", { class: "clipped" }, origin), state);
      },
    );
  }
}
customElements.define("ty-refused-list", RefusedList);
