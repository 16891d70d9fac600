import { checksApi } from "../../lib/api/checks.js";
import { el, fill, syncList } from "../../lib/dom.js";
import { oneAtATime } from "../../lib/pace.js";
import { button, field, iconButton, textInput } from "../../parts/controls.js";
import { tag } from "../../parts/pieces.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { group, hint } from "../pieces.js";
import { isTable, listOf } from "../steps/step-words.js";
import { TypedField } from "../typed-field.js";
import { CheckCard } from "./check-card.js";
import { PickingTools } from "./picking-tools.js";
import { ChangeProposals } from "./row-proposals.js";

/** @import { DraftEdit, DraftValues } from "../../generated/api.js" */
/** @import { Table } from "../steps/step-words.js" */
/** @import { Workbench } from "../workbench.js" */

/** A site may finish a write after it has answered, and tells nobody. */
const LATE_WRITES_MS = 1700;

/** Proposes checks, and shows each with its value on the fresh state and on the present one. */
export class ChecksSection extends HTMLElement {
  /** @type {Workbench | undefined} */
  #bench;
  /** With the lists that they are of. @type {(DraftValues & {of?: Table}) | undefined} */
  #values;
  #timer = 0;
  #problem = new ProblemNote();
  #readProblem = new ProblemNote();
  #picking = new PickingTools();
  #proposals = new ChangeProposals();
  #cards = {
    check: el("div", { class: "check-cards" }),
    checkpoint: el("div", { class: "check-cards" }),
  };
  #none = hint("None yet. An attempt passes when it meets every check.");
  #write = button("Write an answer", () => this.#addAnswer(), { look: "quiet", icon: "plus" });
  #checks = el(
    "section",
    { class: "bench-group" },
    el("header", {}, el("h3", {}, "The task's checks"), this.#write),
    this.#readProblem,
    this.#none,
    this.#cards.check,
  );
  #checkpoints = group(
    "Checkpoints",
    hint("They measure how far a failed attempt came, and never change a verdict."),
    this.#cards.checkpoint,
  );
  #askList = el("ul", { class: "bench-list", "aria-label": "Allowed effects" });
  #asks = group(
    "Allowed effects",
    this.#askList,
    hint("Any other change is reported as a side effect."),
  );
  #impossible = el("input", { type: "checkbox", name: "impossible", onchange: () => this.#mark() });
  #reasonBox = textInput({ name: "reason", placeholder: "The shop sells no such thing" });
  #reason = new TypedField(
    this.#reasonBox,
    (text) => this.#edit([{ op: "set", path: ["reason"], value: text.trim() || null }]),
    this.#problem,
  );
  #reasonField = el(
    "div",
    { class: "bench-group" },
    field("Why it cannot be done", this.#reasonBox),
    hint(
      "Saying so is then the right answer. Its checks are set aside, and come back if you switch this off.",
    ),
  );

  #read = oneAtATime(() =>
    this.#readProblem.guard(
      async () => {
        const bench = this.#bench;
        if (!bench) return;
        const [of, values] = [this.#template, await checksApi.values(bench.draft.id)];
        // An edit came between, and another reading follows.
        if (values.revision !== bench.draft.revision) return;
        this.#values = { ...values, of };
        this.#draw();
      },
      () => this.#read(),
    ),
  );

  connectedCallback() {
    const toggle = el("label", { class: "toggle" }, this.#impossible, "This task is impossible");
    const last = el("section", { class: "bench-group" }, toggle, this.#reasonField, this.#problem);
    fill(this, this.#picking, this.#proposals, this.#checks, this.#checkpoints, this.#asks, last);
  }

  /** @param {Workbench} bench */
  set workbench(bench) {
    this.#bench = bench;
    this.#picking.workbench = bench;
    this.#proposals.workbench = bench;
    this.#draw();
    this.#read();
    clearTimeout(this.#timer);
    const again = () => Promise.all([this.#read(), this.#proposals.read()]);
    if (bench.take?.running) this.#timer = setTimeout(again, LATE_WRITES_MS);
  }

  leave() {
    clearTimeout(this.#timer);
  }

  commands() {
    return this.#picking.commands();
  }

  get #template() {
    return /** @type {Table} */ (this.#bench?.draft.template ?? {});
  }

  #draw() {
    const template = this.#template;
    const isImpossible = template.kind === "impossible";
    const checks = listOf(template.check).filter(isTable);
    this.#drawCards("check", this.#values?.checks);
    this.#drawCards("checkpoint", this.#values?.checkpoints);
    this.#picking.hidden = this.#proposals.hidden = isImpossible;
    this.#checks.hidden = isImpossible && checks.length === 0;
    this.#none.hidden = checks.length > 0;
    this.#write.style.visibility =
      isImpossible || checks.some((it) => "answer" in it) ? "hidden" : "";
    this.#checkpoints.hidden = listOf(template.checkpoint).length === 0;
    this.#asks.hidden = listOf(template.asks).length === 0;
    syncList(
      this.#askList,
      listOf(template.asks),
      (_, at) => at,
      (ask, at) => this.#askRow(ask, at),
    );
    this.#impossible.checked = isImpossible;
    this.#reasonField.hidden = !isImpossible;
    this.#reason.show(String(template.reason ?? ""));
  }

  /** @param {"check" | "checkpoint"} list @param {DraftValues["checks"]} [values] */
  #drawCards(list, values = []) {
    const [parent, items] = [this.#cards[list], listOf(this.#template[list]).filter(isTable)];
    const read = listOf(this.#values?.of?.[list]).map((item) => JSON.stringify(item));
    while (parent.children.length > items.length) parent.lastElementChild?.remove();
    items.forEach((item, at) => {
      const known = parent.children[at];
      const card =
        known instanceof CheckCard
          ? known
          : parent.appendChild(new CheckCard(list, at, (edits) => this.#edit(edits)));
      // One that is being edited keeps its last values until the new ones come.
      const same = read.indexOf(JSON.stringify(item));
      const value = values[same < 0 && read.length === items.length ? at : same];
      card.show(item, value, this.#values?.present ?? "none", same >= 0);
    });
  }

  /** @param {unknown} ask @param {number} at */
  #askRow(ask, at) {
    const { effect = ask, times = 1, sql, row } = isTable(ask) ? ask : /** @type {Table} */ ({});
    const remove = () =>
      this.#problem.guard(() => this.#edit([{ op: "remove", path: ["asks", at] }]));
    const only = sql ?? (row && JSON.stringify(row));
    return el(
      "li",
      { class: "bench-row" },
      el("code", { class: "grow" }, String(effect)),
      times !== 1 && tag(`${times} times`),
      Boolean(only) && el("span", { class: "tag", title: String(only) }, "on these rows"),
      iconButton("remove", `No longer allow ${effect}`, remove),
    );
  }

  #addAnswer() {
    const isFirst = listOf(this.#template.check).length === 0;
    /** @type {DraftEdit[]} */
    const edits = [{ op: "push", path: ["check"], value: { answer: "text", value: "" } }];
    if (isFirst) edits.push({ op: "set", path: ["kind"], value: "find" });
    return this.#problem.guard(async () => {
      await this.#edit(edits);
      const box = this.#cards.check.lastElementChild?.querySelector("[name=value]");
      if (box instanceof HTMLElement) box.focus();
    });
  }

  async #mark() {
    const [bench, isOn] = [this.#bench, this.#impossible.checked];
    const send = () =>
      checksApi.setImpossible(bench?.draft.id ?? "", isOn ? this.#reasonBox.value : null);
    await this.#problem.guard(async () => bench?.change(send));
    this.#draw();
    if (isOn) this.#reasonBox.focus();
  }

  /** @param {DraftEdit[]} edits */
  async #edit(edits) {
    await this.#bench?.edit(edits);
  }
}
customElements.define("ty-checks-section", ChecksSection);
