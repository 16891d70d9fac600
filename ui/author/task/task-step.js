import { checksApi } from "../../lib/api/checks.js";
import { el, setText } from "../../lib/dom.js";
import { ChoiceSwitch } from "../../parts/choice-switch.js";
import { button, field, textInput } from "../../parts/controls.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { group, hint } from "../pieces.js";
import { listOf } from "../steps/step-words.js";
import { TypedField } from "../typed-field.js";
import { KINDS, likelyKind } from "./kinds.js";
import { startEdit, startPagesOf } from "./setting.js";
import { SiteRows } from "./site-rows.js";

/** @import { DraftEdit } from "../../generated/api.js" */
/** @import { OpenDraft } from "../open-draft.js" */
/** @import { Table } from "../steps/step-words.js" */
/** @import { Workbench } from "../workbench.js" */

/** What is asked, of whom, and where it begins. */
export class TaskStep extends HTMLElement {
  #draft;
  /** @type {Workbench | undefined} */
  #bench;
  /** The kind follows the intent for as long as it is this guess. @type {string | undefined} */
  #guess;
  #intentBox = el("textarea", {
    name: "intent",
    rows: 3,
    "aria-label": "Intent",
    placeholder: "Ask for it as you would ask a colleague",
  });
  #instance = hint("");
  #kind = new ChoiceSwitch(
    "Kind",
    Object.fromEntries(Object.entries(KINDS).map(([kind, { label }]) => [kind, label])),
    (kind) => this.#chooseKind(kind),
  );
  #aboutKind = hint("");
  #kindProblem = new ProblemNote();
  #reasonBox = textInput({ name: "reason", placeholder: "The shop sells no such thing" });
  #reasonField = field("Why it cannot be done", this.#reasonBox);
  #startBox = el("textarea", {
    name: "start",
    class: "bench-code",
    rows: 1,
    spellcheck: "false",
    placeholder: "/",
    "aria-label": "Start pages",
  });
  #browse = button("Browse to it", () => this.#bench?.beginTake("keep"), { icon: "globe" });
  #startHere = button("Start here", () => this.#startAtTake(), {
    icon: "tick",
    title: "Makes the open page the start page. A recording begins again from it.",
  });
  #startProblem = new ProblemNote();
  #sites;
  #intent;
  #reason;
  #start;

  /** @param {OpenDraft} draft */
  constructor(draft) {
    super();
    this.#draft = draft;
    this.#sites = new SiteRows(draft);
    const [intentProblem, reasonProblem] = [new ProblemNote(), new ProblemNote()];
    const sendIntent = (/** @type {string} */ text) =>
      draft.edit((template) => this.#intentEdits(template, text.trim()));
    const sendReason = (/** @type {string} */ text) =>
      draft.edit([{ op: "set", path: ["reason"], value: text.trim() || null }]);
    const sendStart = (/** @type {string} */ text) =>
      draft.edit([startEdit(text.split("\n").flatMap((line) => line.trim() || []))]);
    this.#intent = new TypedField(this.#intentBox, sendIntent, intentProblem);
    this.#reason = new TypedField(this.#reasonBox, sendReason, reasonProblem);
    this.#start = new TypedField(this.#startBox, sendStart, this.#startProblem);
    this.#startBox.addEventListener("input", () => this.#fitStartBox());
    this.#startBox.classList.add("grow");

    const kind = [this.#kind, this.#aboutKind, this.#reasonField, reasonProblem, this.#kindProblem];
    this.append(
      group("Intent", this.#intentBox, this.#instance, intentProblem),
      group("Kind", ...kind),
      group("Sites and accounts", this.#sites),
      group(
        "Start pages",
        el("div", { class: "bench-row" }, this.#startBox, this.#browse, this.#startHere),
        hint("One a line, each in a tab: `/cart` on the first site, or `forum:/new` on another."),
        this.#startProblem,
      ),
    );
  }

  /** @param {Workbench} bench */
  set workbench(bench) {
    this.#bench = bench;
    const { draft, take, canTake } = bench;
    const { template } = this.#draft;
    const [intent, kind] = [String(template.intent ?? ""), String(template.kind ?? "")];
    this.#intent.show(intent);
    this.#instance.hidden = !intent.includes("{{") || !draft.intent;
    setText(this.#instance, `Now: ${draft.intent}`);
    this.#kind.value = kind;
    setText(this.#aboutKind, KINDS[kind]?.about ?? "It is guessed from the intent.");
    this.#reasonField.hidden = kind !== "impossible";
    this.#reason.show(String(template.reason ?? ""));
    this.#sites.draw();
    this.#start.show(startPagesOf(template).join("\n"));
    this.#fitStartBox();
    this.#browse.hidden = !canTake || Boolean(take?.running);
    this.#startHere.hidden = !canTake || !take?.running;
    this.#startHere.disabled = !take?.address;
  }

  enter() {
    if (!this.#draft.template.intent) this.#intentBox.focus();
  }

  leave() {
    this.#sites.forgetChoices();
  }

  #fitStartBox() {
    this.#startBox.rows = this.#startBox.value.split("\n").length;
  }

  /** @param {Table} template @param {string} intent @returns {DraftEdit[]} */
  #intentEdits({ kind, check }, intent) {
    /** @type {DraftEdit} */
    const edit = { op: "set", path: ["intent"], value: intent || null };
    const isChosen = kind !== undefined && kind !== this.#guess;
    if (!intent || isChosen || listOf(check).length > 0) return [edit];
    this.#guess = likelyKind(intent);
    return [{ op: "set", path: ["kind"], value: this.#guess }, edit];
  }

  /** @param {string} kind */
  async #chooseKind(kind) {
    const draft = this.#draft;
    await this.#kindProblem.guard(async () => {
      // That route sets the checks aside, and brings them back.
      if (kind === "impossible" || draft.template.kind === "impossible") {
        const reason = kind === "impossible" ? this.#reasonBox.value : null;
        await draft.replace(() => checksApi.setImpossible(draft.id, reason));
      }
      await draft.edit([{ op: "set", path: ["kind"], value: kind }]);
      this.#guess = undefined;
      if (kind === "impossible") this.#reasonBox.focus();
    });
    this.#kind.value = String(draft.template.kind ?? "");
  }

  #startAtTake() {
    return this.#startProblem.guard(async () => {
      await this.#draft.refresh();
      const { address, recording } = this.#draft.take ?? {};
      if (!address) throw new Error("The open page is not on one of the task's sites.");
      await this.#draft.edit((template) => [
        startEdit([address, ...startPagesOf(template).slice(1)]),
      ]);
      if (recording) await this.#bench?.beginTake("replace");
    });
  }
}
customElements.define("ty-task-step", TaskStep);
