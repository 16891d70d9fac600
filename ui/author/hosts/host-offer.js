import { sitesApi } from "../../lib/api/sites.js";
import { el, fill, withCode } from "../../lib/dom.js";
import { button, field } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { ProblemNote } from "../../parts/problem-note.js";

/** @import { HostAccess, SiteSetup } from "../../generated/api.js" */

/** @type {Record<HostAccess, string>} */
export const ACCESS = {
  refused: "Refused until you allow it",
  internet: "Allowed: requests leave this machine",
  nearby: "Allowed, on this machine or your network",
  alias: "Answered by the site itself",
};

/** Only chooses the wording. The server decides what an address is. */
const NEARBY =
  /^(.*\.)?localhost$|^(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+$|^\[(::1|f[cd])/;

/** One refused host, with the offer to declare it in a site's pack. */
export class HostOffer extends HTMLElement {
  #problem = new ProblemNote();
  #pack = el("select", { onchange: () => this.#explain() });
  #nearby = el("input", { type: "checkbox" });
  #where = el("p", { class: "muted" });
  #alias = button("Serve it from the site", () => this.#choose("alias"), {
    title: "It is another name of the site itself, so nothing leaves this machine",
  });
  #origin;
  #packs;
  #onChosen;

  /**
   * @param {string} origin @param {SiteSetup[]} packs Those that could declare it; at least one.
   * @param {() => unknown} onChosen
   */
  constructor(origin, packs, onChosen) {
    super();
    this.#origin = origin;
    this.#packs = packs;
    this.#onChosen = onChosen;
    const isNearby = NEARBY.test(new URL(origin).hostname);
    const warning = isNearby
      ? "It is on this machine or your network. If you allow it, the site's pages and every agent on them can use that service, and nothing there is reset."
      : "If you allow it, requests to it leave this machine in every attempt on the site, with whatever a page or an agent puts in them. Results then depend on it.";
    const allow = () => this.#choose(isNearby || this.#nearby.checked ? "nearby" : "internet");
    fill(this.#pack, ...packs.map(({ name }) => el("option", {}, name)));
    this.#explain();
    fill(
      this,
      el(
        "details",
        {},
        el("summary", {}, icon("down"), el("code", { class: "clipped", title: origin }, origin)),
        el("p", {}, warning),
        packs.length > 1 && field("Declare it for", this.#pack),
        !isNearby && el("label", {}, this.#nearby, "It is on my own network"),
        this.#where,
        el("div", { class: "cluster" }, button("Allow", allow, { look: "primary" }), this.#alias),
        this.#problem,
      ),
    );
  }

  #chosen() {
    return this.#packs[Math.max(0, this.#pack.selectedIndex)];
  }

  #explain() {
    const { name, path, address } = this.#chosen();
    const words = path
      ? `The host goes in the pack \`${name}\`, and your consent stays on this machine.`
      : `\`${name}\` ships with Tiltyard, so this makes your own \`${name}.toml\`, which extends it.`;
    fill(this.#where, ...withCode(words));
    this.#alias.hidden = new URL(address).protocol !== new URL(this.#origin).protocol;
  }

  /** @param {HostAccess} access */
  #choose(access) {
    return this.#problem.guard(async () => {
      const { name, path } = this.#chosen();
      await sitesApi.chooseHost(name, { origin: this.#origin, access, extend: path === null });
      await this.#onChosen();
    });
  }
}
customElements.define("ty-host-offer", HostOffer);
