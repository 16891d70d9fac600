import { draftsApi } from "../../lib/api/drafts.js";
import { el } from "../../lib/dom.js";
import { siteLink } from "../../lib/route.js";
import { iconButton } from "../../parts/controls.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { menu, note, redraw, siteTitle } from "../pieces.js";
import { accountsOf, sitesOf, withAccount, withoutSite, withSite } from "./setting.js";

/** @import { AuthorSite, DraftEdit } from "../../generated/api.js" */
/** @import { OpenDraft } from "../open-draft.js" */
/** @import { Table } from "../steps/step-words.js" */
/** @import { Account } from "./setting.js" */

/** A task's sites, each with the account that it is logged in to. */
export class SiteRows extends HTMLElement {
  #draft;
  /** @type {AuthorSite[]} */
  #offered = [];
  /** @type {Partial<Record<string, string[]>>} */
  #accounts = {};
  /** The sites and the seed that the choices were read for. */
  #readFor = "";
  #failures = 0;
  #rows = el("div", { class: "bench-group" });
  #adder = el("div");
  #problem = new ProblemNote();

  /** @param {OpenDraft} draft */
  constructor(draft) {
    super();
    this.#draft = draft;
    this.append(el("div", { class: "bench-group" }, this.#rows, this.#adder, this.#problem));
  }

  /** A site may be started or made before they are next shown. */
  forgetChoices() {
    this.#readFor = "";
  }

  draw() {
    const accounts = accountsOf(this.#draft.template);
    const others = this.#offered.filter(({ name }) => !accounts.some(([site]) => site === name));
    redraw(this.#rows, [accounts, this.#offered, this.#accounts, this.#failures], () => {
      const rows = accounts.map(([site, account]) =>
        this.#row(site, account, accounts.length === 1),
      );
      const unready = this.#offered.filter((it) => !it.ready && !others.includes(it));
      return [el("ul", { class: "bench-list" }, ...rows), ...unready.map(unreadyNote)];
    });
    // Apart from the rows, so that the accounts do not close it when they arrive.
    const options = others.map((it) => /** @type {[string, string]} */ ([it.name, siteTitle(it)]));
    redraw(this.#adder, [options, this.#failures], () => {
      const add = menu("site", [["", "Add a site…"], ...options], "", (site) =>
        this.#edit((template) => withSite(template, site)),
      );
      add.ariaLabel = "Add a site";
      return [options.length > 0 && add];
    });
    this.#readChoices();
  }

  async #readChoices() {
    const wanted = JSON.stringify([sitesOf(this.#draft.template), this.#draft.view.seed]);
    if (wanted === this.#readFor) return;
    this.#readFor = wanted;
    const read = async () => {
      this.#offered = (await draftsApi.choices()).sites;
      this.draw();
      // The draft's own problems say why a site is not known.
      const accounts = await draftsApi.accounts(this.#draft.id).catch(() => ({}));
      if (wanted === this.#readFor) this.#accounts = accounts;
      this.draw();
    };
    await this.#problem.guard(read, () => {
      this.forgetChoices();
      this.draw();
    });
  }

  /** @param {string} site @param {Account} account @param {boolean} isOnly */
  #row(site, account, isOnly) {
    const known = this.#offered.find(({ name }) => name === site);
    const [title, accounts] = known ? [siteTitle(known), known.accounts] : [site, []];
    const [usual] = accounts;
    const named = new Set([...accounts.slice(1), ...(this.#accounts[site] ?? [])]);
    named.delete(usual);
    if (typeof account === "string") named.add(account);
    /** @type {[Account, string][]} */
    const options = [
      [true, usual ? `As ${usual}` : "The usual login"],
      [false, "Not logged in"],
      ...[...named].map((name) => /** @type {[string, string]} */ ([name, `As ${name}`])),
    ];
    const choice = menu(
      "account",
      options.map(([value, label]) => [JSON.stringify(value), label]),
      JSON.stringify(account),
      (value) => this.#edit((template) => withAccount(template, site, JSON.parse(value))),
    );
    choice.ariaLabel = `Account on ${title}`;
    const remove = iconButton("close", `Leave out ${title}`, () =>
      this.#edit((template) => withoutSite(template, site)),
    );
    remove.disabled = isOnly;
    return el("li", { class: "bench-row" }, el("b", { class: "grow" }, title), choice, remove);
  }

  /** @param {(template: Table) => DraftEdit[]} edits */
  async #edit(edits) {
    try {
      await this.#draft.edit(edits);
      this.#problem.clear();
    } catch (error) {
      this.#problem.show(error);
      this.#failures++;
      this.draw();
    }
  }
}
customElements.define("ty-site-rows", SiteRows);

/** @param {AuthorSite} site */
function unreadyNote({ name, title }) {
  const link = el("a", { href: siteLink(name) }, `Start ${title}`);
  return note("caution", `${title} is not set up, so the task cannot be done or proven yet.`, link);
}
