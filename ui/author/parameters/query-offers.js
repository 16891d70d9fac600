import { parametersApi } from "../../lib/api/parameters.js";
import { el, fill, withCode } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { button, field, iconButton } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { loading } from "../../parts/pieces.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { hint, menu, note } from "../pieces.js";

/** @import { DataSite, DrawChoice, DrawOffer } from "../../generated/api.js" */
/** @import { Desk } from "./desk.js" */

/** The queries that could give a parameter, one at a time, each with what would follow from it. */
export class QueryOffers extends HTMLElement {
  #desk;
  /** @type {{parameter: string, site: DataSite} | undefined} */
  #search;
  /** @type {DrawOffer[]} */
  #offers = [];
  #shown = 0;
  /** Counts requests, so that only the last one's reply is drawn. */
  #asked = 0;
  #pending = Promise.resolve();
  #problem = new ProblemNote();
  #body = el("div", { class: "bench-notes" });

  /** @param {Desk} desk */
  constructor(desk) {
    super();
    this.#desk = desk;
    this.hidden = true;
    const close = iconButton("close", "Close the offer", () => this.#close());
    fill(
      this,
      el("header", {}, el("h4", {}, "From the site's data"), close),
      this.#problem,
      this.#body,
    );
  }

  /** The card may have come to show another draw. @param {string} parameter */
  keepFor(parameter) {
    if (this.#search?.parameter !== parameter) this.#close();
  }

  /** @param {string} parameter @param {DataSite} site */
  find(parameter, site) {
    this.#search = { parameter, site };
    this.hidden = false;
    fill(
      this.#body,
      loading(site.is_builtin ? "Searching the tables" : "Searching a copy of the site"),
    );
    this.#ask(undefined, (offers) => {
      [this.#offers, this.#shown] = [offers, 0];
      queueMicrotask(() => this.scrollIntoView({ block: "nearest" }));
    });
  }

  #close() {
    // The button that opened it is the card's first.
    const opener = this.parentElement?.querySelector(".cluster > .button");
    const hadFocus =
      !this.hidden &&
      (this.contains(document.activeElement) || document.activeElement === document.body);
    if (hadFocus && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    this.#asked++;
    this.#search = undefined;
    this.hidden = true;
    this.#problem.clear();
  }

  /** @param {DrawChoice | undefined} choice @param {(offers: DrawOffer[]) => void} keep */
  #ask(choice, keep) {
    const [search, asked] = [this.#search, ++this.#asked];
    if (!search) return;
    const ask = async () => {
      const { parameter, site } = search;
      const id = this.#desk.bench().draft.id;
      const offers = await parametersApi
        .offers(id, { parameter, site: site.name, choice })
        .catch((error) => {
          if (!choice) fill(this.#body);
          throw error;
        });
      if (asked !== this.#asked) return;
      keep(offers);
      this.#draw();
    };
    this.#pending = this.#problem.guard(ask, () => this.#ask(choice, keep));
  }

  /** @param {Partial<DrawChoice>} change */
  #amend(change) {
    const [at, offer] = [this.#shown, this.#offers[this.#shown]];
    offer.choice = { ...offer.choice, ...change };
    this.#ask(offer.choice, ([amended]) => {
      this.#offers[at] = amended;
    });
  }

  #draw() {
    if (!this.#search) return;
    const { parameter } = this.#search;
    const offer = this.#offers[this.#shown];
    const browse = button("Browse the data", () => this.#desk.browse({ parameter }), {
      look: "quiet",
    });
    if (!offer) {
      const words = `No column holds just this value of \`${parameter}\`. Keep a list, or look for a column or a query that suits it.`;
      return fill(this.#body, hint(words), el("div", {}, browse));
    }
    const focused = this.#body.querySelector(":focus")?.getAttribute("name");
    const wasOpen = this.#body.querySelector("details")?.open;
    const use = button(
      offer.fills_list ? "Fill the list" : "Use this query",
      () => this.#use(use),
      { look: "primary" },
    );
    const draw = this.#desk
      .view()
      .draws.find((it) => it.parameters.some(({ name }) => name === parameter));
    const hasList = (draw?.rows.length ?? 0) > 1;
    const examples = offer.examples.map((it) => `“${it}”`).join(", ");
    const tie = (/** @type {string} */ words) =>
      el("li", {}, icon("tick"), el("span", {}, ...withCode(words)));
    fill(
      this.#body,
      this.#source(offer, parameter),
      hint(`${counted(offer.rows, "row")}${examples && `, such as ${examples}`}`),
      offer.ties.length > 0 && el("ul", { class: "ties" }, ...offer.ties.map(tie)),
      this.#answers(offer),
      this.#conditions(offer),
      ...offer.warnings.map(({ is_grave, words }) => note(is_grave ? "fail" : "caution", words)),
      el(
        "details",
        { open: wasOpen },
        el("summary", {}, "SQL"),
        el("pre", { class: "bench-code" }, offer.sql.trimEnd()),
      ),
      hasList && hint("It takes the place of your list, which Undo brings back."),
      offer.fills_list &&
        hint("Some of the rows become a list. Look it over, and remove what does not suit."),
      el("div", { class: "cluster" }, use, browse),
    );
    const controls = [...this.#body.querySelectorAll("input, select")];
    const again = controls.find((it) => focused && it.getAttribute("name") === focused);
    if (again instanceof HTMLElement) again.focus();
  }

  /** @param {DrawOffer} offer @param {string} parameter */
  #source(offer, parameter) {
    const name = (/** @type {DrawOffer} */ { choice }) => `${choice.table}.${choice.column}`;
    if (this.#offers.length === 1)
      return el("p", {}, ...withCode(`\`${parameter}\` is \`${name(offer)}\``));
    const options = this.#offers.map(
      (it, at) => /** @type {[string, string]} */ ([String(at), name(it)]),
    );
    const choose = (/** @type {string} */ at) => {
      this.#shown = Number(at);
      this.#draw();
    };
    return field(`Draw ${parameter} from`, menu("offer", options, String(this.#shown), choose));
  }

  /** @param {DrawOffer} offer */
  #answers({ answers, choice }) {
    if (answers.length < (choice.answer ? 2 : 1)) return null;
    const options = answers.map(
      (it) => /** @type {[string, string]} */ ([it, it.replaceAll("`", "")]),
    );
    if (!choice.answer) options.unshift(["", "Choose one"]);
    const choose = (/** @type {string} */ answer) => this.#amend({ answer: answer || null });
    const label =
      answers.length > 1
        ? "Several things equal the answer. It is"
        : "It may be chance, but the answer equals";
    return field(label, menu("answer", options, choice.answer ?? "", choose));
  }

  /** @param {DrawOffer} offer */
  #conditions({ conditions }) {
    if (conditions.length === 0) return null;
    const onchange = () => {
      this.#amend({ conditions: boxes.filter((box) => box.checked).map((box) => box.value) });
    };
    const boxes = conditions.map(({ column, is_on }) =>
      el("input", {
        type: "checkbox",
        name: `only-${column}`,
        value: column,
        checked: is_on,
        onchange,
      }),
    );
    const each = conditions.map(({ sql }, at) =>
      el(
        "label",
        { class: "toggle" },
        boxes[at],
        el("code", {}, sql.replace(/^\w+\.["`]?(\w+)["`]?/, "$1")),
      ),
    );
    const legend = el(
      "legend",
      { class: "bench-hint" },
      "Keep to rows like the one that you tried",
    );
    return el("fieldset", {}, legend, el("div", { class: "cluster" }, ...each));
  }

  /** @param {HTMLButtonElement} control */
  async #use(control) {
    if (!this.#search) return;
    const { parameter, site } = this.#search;
    const { choice } = this.#offers[this.#shown];
    control.disabled = true;
    await this.#pending;
    await this.#problem.guard(async () => {
      await this.#desk.send({ op: "bind", parameter, site: site.name, choice });
      this.#close();
    });
    control.disabled = false;
  }
}
customElements.define("ty-query-offers", QueryOffers);
