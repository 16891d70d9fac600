import { parametersApi } from "../../lib/api/parameters.js";
import { el, fill, form, setText } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { handleKeys } from "../../lib/keys.js";
import { ChoiceSwitch } from "../../parts/choice-switch.js";
import { button, searchInput, submitButton } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { emptyState, loading, modal } from "../../parts/pieces.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { hint } from "../pieces.js";
import { pager, rowsTable } from "./data-page.js";

/** @import { FoundIn, ParameterChange, TableOutline } from "../../generated/api.js" */
/** @import { Child } from "../../lib/dom.js" */
/** @import { Desk } from "./desk.js" */

/** Reads a site's tables, and makes a column or a query of them a draw. */
export class DataDialog extends HTMLElement {
  #desk;
  /** @type {TableOutline[]} */
  #tables = [];
  /** Counts requests, so that only the last one's reply is drawn. */
  #asked = 0;
  #sites = new ChoiceSwitch("Site", {}, () => this.#open());
  #search = searchInput(
    "Find a value in all tables",
    () => this.#search.value || this.#listTables(),
  );
  #places = el("ul", { class: "data-places", "aria-label": "Tables" });
  #sql = el("textarea", {
    class: "bench-code",
    rows: 3,
    spellcheck: "false",
    "aria-label": "Query",
    placeholder: "SELECT …",
  });
  #problem = new ProblemNote();
  #result = el("div", { class: "data-result" });
  #pager = el("div", { class: "grow" });
  #parameter = el("select", { "aria-label": "Parameter to draw" });
  #use = el("div", { class: "bench-row" });
  #limits = hint("");
  #dialog;

  /** @param {Desk} desk */
  constructor(desk) {
    super();
    this.#desk = desk;
    this.#sql.addEventListener("keydown", (event) =>
      handleKeys(event, { "Ctrl+Enter": () => this.#run(this.#sql.value, 0) }),
    );
    const run = submitButton("Run", "");
    run.title = "Run (Ctrl+Enter)";
    const search = form(() => this.#find(), { class: "search-box" }, icon("search"), this.#search);
    const query = form(
      () => this.#run(this.#sql.value, 0),
      { class: "data-query" },
      this.#sql,
      run,
    );
    const foot = el("div", { class: "bench-row data-foot" }, this.#pager, this.#use);
    const side = el("div", { class: "data-side" }, this.#sites, search, this.#places);
    const main = el("div", { class: "data-main" }, query, this.#problem, this.#result, foot);
    this.#dialog = modal("Data", el("div", { class: "data-panes" }, side, main), this.#limits);
    fill(this, this.#dialog);
  }

  get #id() {
    return this.#desk.bench().draft.id;
  }

  /** @param {{parameter: string, sql?: string}} [start] */
  async show(start) {
    const { sites, draws } = this.#desk.view();
    const chosen =
      sites.find((it) => (start?.sql ? it.is_builtin : it.name === this.#sites.value)) ?? sites[0];
    if (!chosen) return;
    this.#sites.options = Object.fromEntries(sites.map(({ name, title }) => [name, title]));
    this.#sites.value = chosen.name;
    this.#sites.hidden = sites.length === 1;
    const names = draws.flatMap((draw) =>
      draw.parameters.filter((it) => it.is_shown).map((it) => it.name),
    );
    fill(this.#parameter, ...names.map((name) => el("option", { value: name }, `for ${name}`)));
    if (start && names.includes(start.parameter)) this.#parameter.value = start.parameter;
    this.#sql.value = start?.sql ?? this.#sql.value;
    this.#dialog.showModal();
    this.#search.focus();
    await this.#open();
    if (start?.sql) this.#run(start.sql, 0);
  }

  async #open() {
    const site = this.#desk.view().sites.find((it) => it.name === this.#sites.value);
    setText(this.#limits, site?.limits ?? "");
    // A reply that is still to come would be about another site.
    this.#asked++;
    this.#result.ariaBusy = "false";
    this.#sql.placeholder = "SELECT …";
    this.#tables = [];
    fill(this.#places, el("li", {}, loading("Reading the tables")));
    this.#showResult(
      emptyState(
        "sites",
        "Choose a table",
        "Or find a value in all of them, or run a query. `:name` is a parameter's present value.",
      ),
    );
    const open = async () => {
      const tables = await parametersApi.tables(this.#id, site?.name ?? "");
      if (site?.name === this.#sites.value) this.#tables = tables;
    };
    await this.#problem.guard(open, () => this.#open());
    this.#listTables();
  }

  #listTables() {
    fill(
      this.#places,
      ...this.#tables.map(({ name, rows }) =>
        this.#place(name, rows, () => this.#read(name, undefined, 0)),
      ),
    );
  }

  /** @param {string} name @param {number} rows @param {() => unknown} open */
  #place(name, rows, open) {
    const onclick = () => {
      this.#places.querySelector("[aria-current]")?.removeAttribute("aria-current");
      control.setAttribute("aria-current", "true");
      open();
    };
    const attributes = {
      type: "button",
      title: name,
      "aria-label": `${name}, ${counted(rows, "row")}`,
      onclick,
    };
    const count = el("span", { class: "figure muted" }, rows.toLocaleString("en"));
    const control = el("button", attributes, el("code", { class: "clipped" }, name), count);
    return el("li", {}, control);
  }

  async #find() {
    const value = this.#search.value.trim();
    if (!value) return this.#listTables();
    fill(this.#places, el("li", {}, loading("Searching")));
    await this.#problem.guard(async () => {
      const seen = await parametersApi.search(this.#id, this.#sites.value, value).catch((error) => {
        this.#listTables();
        throw error;
      });
      if (value !== this.#search.value.trim()) return;
      const clear = () => {
        this.#search.value = "";
        this.#listTables();
      };
      fill(
        this.#places,
        el(
          "li",
          {},
          hint(seen.length ? `In ${counted(seen.length, "column")}` : "No table has it"),
          button("All tables", clear, { look: "quiet" }),
        ),
        ...seen.map(({ table, column, rows }) =>
          this.#place(`${table}.${column}`, rows, () => this.#read(table, { column, value }, 0)),
        ),
      );
      if (seen.length) this.#places.querySelectorAll("button")[1].click();
    });
  }

  /** @param {Child} result @param {Child} [pages] @param {Child} [use] */
  #showResult(result, pages, use) {
    const turning = this.#pager.querySelector(":focus")?.ariaLabel;
    fill(this.#result, result);
    fill(this.#pager, pages);
    fill(this.#use, use && this.#parameter.length > 0 && this.#parameter, use);
    const turners = [...this.#pager.querySelectorAll("button")].filter((it) => !it.disabled);
    if (turning) (turners.find((it) => it.ariaLabel === turning) ?? turners[0])?.focus();
  }

  /** @template Reply @param {() => Promise<Reply>} ask @param {(reply: Reply) => void} draw */
  async #fetch(ask, draw) {
    const asked = ++this.#asked;
    this.#result.ariaBusy = "true";
    await this.#problem.guard(async () => {
      const reply = await ask();
      if (asked === this.#asked) draw(reply);
    });
    if (asked === this.#asked) this.#result.ariaBusy = "false";
  }

  /** @param {string} table @param {FoundIn | undefined} found @param {number} offset @param {string} [picked] */
  #read(table, found, offset, picked = found?.column) {
    const site = this.#sites.value;
    const outline = this.#tables.find((it) => it.name === table);
    this.#sql.placeholder = `SELECT * FROM ${outline?.sql_name ?? table}`;
    const use = button(
      "Use this column",
      () =>
        this.#bind(use, {
          op: "bind",
          site,
          parameter: this.#parameter.value,
          choice: { table, column: picked ?? "" },
        }),
      { look: "primary" },
    );
    const pick = (/** @type {string | undefined} */ column) => {
      picked = column;
      use.disabled = !column || !this.#parameter.value;
      use.title = this.#parameter.value
        ? "Choose a column by its heading"
        : "Mark words of the intent as a parameter first";
    };
    pick(picked);
    const head = (/** @type {string} */ name) => {
      const about = outline?.columns.find((it) => it.name === name);
      const radio = el("input", {
        type: "radio",
        name: "data-column",
        "aria-label": name,
        checked: name === picked,
        onchange: () => pick(name),
      });
      const type = about?.references ? `→ ${about.references}` : about?.declared.toLowerCase();
      return [el("label", {}, radio, el("code", {}, name), el("span", {}, type))];
    };
    return this.#fetch(
      () => parametersApi.rows(this.#id, site, { table, found, offset }),
      (page) => {
        this.#showResult(
          rowsTable(page, head),
          pager(page, (to) => this.#read(table, found, to, picked)),
          use,
        );
        this.#result
          .querySelector("th:has(:checked)")
          ?.scrollIntoView({ block: "nearest", inline: "center" });
      },
    );
  }

  /** @param {string} typed @param {number} offset */
  #run(typed, offset) {
    const site = this.#sites.value;
    const sql = typed.trim() || (this.#sql.placeholder.endsWith("…") ? "" : this.#sql.placeholder);
    const use = button(
      "Use this query",
      () =>
        this.#bind(use, {
          op: "bind_query",
          site,
          sql,
          parameter: this.#parameter.value || undefined,
        }),
      { look: "primary" },
    );
    return this.#fetch(
      () => parametersApi.query(this.#id, site, { sql, offset }),
      (page) => {
        this.#places.querySelector("[aria-current]")?.removeAttribute("aria-current");
        use.disabled = page.total === 0;
        this.#showResult(
          rowsTable(page, (name) => [el("code", {}, name)]),
          pager(page, (to) => this.#run(sql, to)),
          use,
        );
      },
    );
  }

  /** @param {HTMLButtonElement} control @param {ParameterChange} change */
  async #bind(control, change) {
    control.disabled = true;
    await this.#problem.guard(async () => {
      await this.#desk.send(change);
      this.#dialog.close();
    });
    control.disabled = false;
  }
}
customElements.define("ty-data-dialog", DataDialog);
