import { el, fill, setText } from "../../lib/dom.js";
import { handleKeys } from "../../lib/keys.js";
import { button, iconButton, textInput } from "../../parts/controls.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { hint, redraw } from "../pieces.js";
import { TypedField } from "../typed-field.js";
import { QueryOffers } from "./query-offers.js";
import { ValueGrid } from "./value-grid.js";

/** @import { DrawCard, ParameterCard, ParameterChange } from "../../generated/api.js" */
/** @import { Desk } from "./desk.js" */

/** One draw: its parameters, and the list or query that gives their values. */
export class DrawCardElement extends HTMLElement {
  #desk;
  /** @type {DrawCard} */
  #draw = { index: 0, source: "list", parameters: [], sql: null, rows: [] };
  #problem = new ProblemNote();
  /** @type {{element: Element, show: (parameter: ParameterCard) => void}[]} */
  #rows = [];
  #parameters = el("ul", { class: "parameters" });
  #grid;
  #sql = el("textarea", { class: "bench-code", spellcheck: "false", name: "draw-query" });
  #typedSql;
  #derived = el("div");
  #actions = el("div", { class: "cluster" });
  #offers;

  /** @param {Desk} desk */
  constructor(desk) {
    super();
    this.#desk = desk;
    this.#grid = new ValueGrid(desk, this.#problem);
    this.#offers = new QueryOffers(desk);
    const store = (/** @type {string} */ value) =>
      desk.bench().edit([{ op: "set", path: ["draw", this.#draw.index, "sql"], value }]);
    this.#typedSql = new TypedField(this.#sql, store, this.#problem, { whenLeft: true });
    this.#sql.addEventListener("input", () => this.#fitQuery());
    const source = [
      this.#grid,
      this.#sql,
      this.#derived,
      this.#actions,
      this.#problem,
      this.#offers,
    ];
    fill(this, this.#parameters, el("div", { class: "source" }, ...source));
  }

  /** The parameter that the card is about: the first that the intent shows. */
  get #lead() {
    const { parameters } = this.#draw;
    return (parameters.find((it) => it.is_shown) ?? parameters[0])?.name ?? "";
  }

  /** @param {DrawCard} draw */
  update(draw) {
    this.#draw = draw;
    this.setAttribute("role", "group");
    this.ariaLabel = `Draw of ${draw.parameters.map((it) => it.name).join(", ")}`;
    for (const row of this.#rows.splice(draw.parameters.length)) row.element.remove();
    draw.parameters.forEach((parameter, at) => {
      this.#rows[at] ??= this.#newRow(at);
      this.#rows[at].show(parameter);
    });
    this.#grid.hidden = draw.source !== "list";
    if (draw.source === "list") this.#grid.update(draw);
    this.#sql.hidden = draw.source !== "query";
    this.#sql.ariaLabel = `Query for ${this.#lead}`;
    this.#typedSql.show(draw.sql?.trimEnd() ?? "");
    this.#fitQuery();
    this.#derived.hidden = draw.source !== "derived";
    redraw(this.#derived, draw.rows, () => [
      hint(`Worked out as \`${draw.rows[0]?.join("`, `")}\``),
    ]);
    this.#offers.keepFor(this.#lead);
    this.#drawActions();
  }

  #fitQuery() {
    this.#sql.style.height = "0";
    this.#sql.style.height = `${this.#sql.scrollHeight + 2}px`;
  }

  /** @param {ParameterChange} change */
  #send(change) {
    return this.#problem.guard(() => this.#desk.send(change));
  }

  /** @param {number} at */
  #newRow(at) {
    const own = () => this.#draw.parameters[at].name;
    const name = textInput({ class: "bench-code", name: "parameter-name", maxlength: 40 });
    const rename = (/** @type {string} */ to) =>
      this.#desk.send({ op: "rename", parameter: own(), to });
    const typed = new TypedField(name, rename, this.#problem, { whenLeft: true });
    name.addEventListener("keydown", (event) =>
      handleKeys(event, {
        Enter: () => typed.flush(),
        ...(typed.unsent && { Escape: () => typed.revert() }),
      }),
    );
    const value = el("span", { class: "clipped" });
    const title = "The intent does not show it, so only checks and the start page may use it.";
    const hidden = el("span", { class: "tag", title }, "hidden");
    const places = el("p", { class: "bench-hint" });
    const unmark = iconButton("close", "Unmark", () =>
      this.#send({ op: "unmark", parameter: own() }),
    );
    const head = el(
      "div",
      { class: "bench-row" },
      name,
      value,
      hidden,
      el("span", { class: "spacer" }),
      unmark,
    );
    const element = this.#parameters.appendChild(el("li", {}, head, places));
    /** @param {ParameterCard} parameter */
    const show = (parameter) => {
      typed.show(parameter.name);
      name.ariaLabel = `Name of ${parameter.name}`;
      unmark.ariaLabel = `Unmark ${parameter.name}`;
      unmark.title = "Unmark: put this value back wherever it flows";
      setText(value, parameter.value ?? "no value");
      value.title = parameter.value ?? "";
      hidden.hidden = parameter.is_shown;
      const idle = parameter.is_shown ? "Stands only in the intent" : "No step or check uses it";
      setText(places, parameter.places.length ? `Flows to ${parameter.places.join(", ")}` : idle);
    };
    return { element, show };
  }

  #drawActions() {
    const { source, index } = this.#draw;
    const { sites, fixed, draws } = this.#desk.view();
    const parameter = this.#lead;
    const isAlone = (/** @type {DrawCard} */ it) => it.source === "list" && it.rows.length === 1;
    const others = draws.filter((it) => it.index !== index && isAlone(it));
    /** @type {[label: string, change: ParameterChange][]} */
    const columns = [];
    for (const { key, value, place, column, is_answer } of source === "list" ? fixed : []) {
      const label = is_answer
        ? `The expected answer: ${value}`
        : `${column ?? "Value"} in ${place}: ${value}`;
      columns.push([label, { op: "add_column", parameter, key }]);
    }
    for (const { name } of source === "list" ? others.map((it) => it.parameters[0]) : []) {
      columns.push([`The parameter ${name}`, { op: "join", parameter, other: name }]);
    }
    const canFind = source !== "derived" && this.#draw.parameters.length > 0;
    redraw(this.#actions, [source, parameter, sites, columns], () => [
      ...(canFind ? sites : []).map((site) => {
        const find = source === "query" ? "Find another query" : "Find a query";
        const label = site.is_builtin ? find : `Fill from ${site.title}`;
        return button(label, () => this.#offers.find(parameter, site), { icon: "search" });
      }),
      columns.length > 0 && this.#columnMenu(columns),
      source === "query" &&
        button("See its rows", () => this.#desk.browse({ parameter, sql: this.#sql.value }), {
          look: "quiet",
        }),
      source === "query" &&
        button("Make it a list", () => this.#send({ op: "make_list", parameter }), {
          look: "quiet",
        }),
    ]);
  }

  /** Arrow keys change a closed menu, so it only chooses, and a button adds. @param {[string, ParameterChange][]} columns */
  #columnMenu(columns) {
    const options = columns.map(([label], at) => el("option", { value: at }, label));
    const menu = el("select", { "aria-label": "Value to add as a column" }, ...options);
    const add = button("Add a column", () => this.#send(columns[Number(menu.value)][1]), {
      icon: "plus",
    });
    return el("div", { class: "bench-row add-column" }, menu, add);
  }
}
customElements.define("ty-draw-card", DrawCardElement);
