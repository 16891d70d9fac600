import { draftsApi } from "../../lib/api/drafts.js";
import { proofsApi } from "../../lib/api/proofs.js";
import { el, fill, form, setText } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { handleKeys } from "../../lib/keys.js";
import { button, copyButton, field, submitButton, textInput } from "../../parts/controls.js";
import { loading } from "../../parts/pieces.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { hint, note, redraw } from "../pieces.js";
import { TypedField } from "../typed-field.js";
import { bothTexts } from "./both-texts.js";

/** @import { DraftProof, DraftView } from "../../generated/api.js" */
/** @import { Findings } from "../findings.js" */
/** @import { OpenDraft } from "../open-draft.js" */
/** @import { Workbench } from "../workbench.js" */

const CONFLICT = "The file and this draft have both changed. Nothing has been overwritten.";
const GONE = "The file has been moved or deleted. Saving writes it again.";

/** Where the file goes, what speaks against writing it, and how to run it. */
export class SaveStep extends HTMLElement {
  #draft;
  #findings;
  /** @type {Workbench | undefined} */
  #bench;
  #busy = false;
  #folderBox = textInput({ name: "folder" });
  #folderField = field("Folder", this.#folderBox);
  #nameBox = textInput({ name: "name" });
  #path = el("code", { class: "save-path" });
  #renaming = hint("The name decides the draws, so another name needs another proof.");
  #despite = el("input", { type: "checkbox", name: "despite", onchange: () => this.#draw() });
  #flags = el("div", { class: "bench-notes save-flags" });
  #obstacles = el("div", { class: "bench-notes" });
  #save = button("Save", () => this.save(), { look: "primary", title: "Ctrl+S" });
  #waiting = el("span");
  #problem = new ProblemNote();
  #conflict = el("div", { class: "bench-group" });
  #outcome = el("div", { class: "bench-notes", role: "status" });
  /** @type {TypedField} */
  #folder;
  #name;

  /** @param {OpenDraft} draft @param {Findings} findings */
  constructor(draft, findings) {
    super();
    this.#draft = draft;
    this.#findings = findings;
    const [folderProblem, nameProblem] = [new ProblemNote(), new ProblemNote()];
    const sendFolder = (/** @type {string} */ text) =>
      draft.change(async () => this.#folder.show((await draftsApi.setFolder(text.trim())).folder));
    const sendName = (/** @type {string} */ text) =>
      draft.replace(() => draftsApi.settle(draft.id, { name: text.trim() }));
    this.#folder = new TypedField(this.#folderBox, sendFolder, folderProblem, { whenLeft: true });
    this.#name = new TypedField(this.#nameBox, sendName, nameProblem, { whenLeft: true });
    for (const box of [this.#folderBox, this.#nameBox]) {
      box.addEventListener("keydown", (event) => handleKeys(event, { Enter: () => box.blur() }));
    }
    this.#save.name = "save";
    const place = [this.#folderField, field("Name", this.#nameBox)];
    this.append(
      el(
        "section",
        { class: "bench-group" },
        el("div", { class: "save-place" }, ...place),
        folderProblem,
        nameProblem,
        this.#path,
        this.#renaming,
      ),
      el("div", { class: "cluster" }, this.#save, this.#waiting),
      this.#problem,
      this.#flags,
      this.#outcome,
      this.#conflict,
      this.#obstacles,
    );
  }

  /** @param {Workbench} bench */
  set workbench(bench) {
    this.#bench = bench;
    this.#draw();
  }

  enter() {
    this.#problem.guard(async () => this.#folder.show((await draftsApi.choices()).folder));
  }

  /** @param {{replace?: boolean, save_as?: string}} [how] */
  save(how = {}) {
    const draft = this.#draft;
    return this.#work("Checking and saving…", async () => {
      await draft.flush();
      const request = { despite_flags: this.#despite.checked, ...how };
      await draft
        .replace(() => draftsApi.save(draft.id, request))
        .catch(async (error) => {
          await draft.refresh();
          // The two texts say it better.
          if (draft.view.saving !== "conflict" || how.replace || how.save_as) throw error;
        });
    });
  }

  /** @param {string} words @param {() => Promise<unknown>} work */
  async #work(words, work) {
    if (this.#busy) return;
    this.#busy = true;
    fill(this.#waiting, loading(words));
    await this.#problem.guard(work);
    this.#busy = false;
    fill(this.#waiting);
  }

  #draw() {
    const { view } = this.#draft;
    const { flags, proof } = this.#findings;
    const errors = view.problems.filter(({ severity }) => severity === "error").length;
    this.#folderField.hidden = view.saving !== "unsaved";
    this.#nameBox.placeholder = view.name;
    this.#name.show(view.is_name_suggested ? "" : view.name);
    setText(this.#path, view.path);
    this.#renaming.hidden = !this.#draft.template.draw;
    redraw(this.#flags, flags, () => {
      this.#despite.checked = false;
      return [flags.length > 0 && this.#flagsNote(flags)];
    });
    const isHeld = errors > 0 || (flags.length > 0 && !this.#despite.checked);
    this.#save.disabled = isHeld || view.saving === "saved" || view.saving === "conflict";
    redraw(this.#obstacles, [errors, proof, view.saving === "gone"], () => [
      errors > 0 &&
        note("fail", `It cannot be saved with the ${counted(errors, "problem")} below.`),
      view.saving === "gone" && note("caution", GONE),
      errors === 0 && proof !== "proven" && this.#unprovenNote(proof),
    ]);
    const clash = view.saving === "conflict" && [view.toml, view.file_toml];
    redraw(this.#conflict, clash, () => (clash ? this.#conflictChoices(view) : []));
    const hasSolution = Boolean(this.#draft.template.solution ?? this.#draft.template.task);
    const saved = view.saving === "saved" && [view.path, view.seed, view.backup, hasSolution];
    redraw(this.#outcome, saved, () => [saved && savedNote(view, hasSolution)]);
  }

  /** @param {string[]} flags */
  #flagsNote(flags) {
    return note(
      "caution",
      "The checks may give a wrong verdict:",
      el("ul", {}, ...flags.map((flag) => el("li", {}, hint(flag)))),
      el(
        "div",
        { class: "cluster" },
        button("Go to the checks", () => this.#bench?.show("checks")),
        el("label", { class: "toggle" }, this.#despite, "Save it despite this"),
      ),
    );
  }

  /** @param {DraftProof["state"]} proof */
  #unprovenNote(proof) {
    if (proof === "running") return note("accent", "Proving…");
    const draft = this.#draft;
    const prove = () => this.#problem.guard(() => draft.change(() => proofsApi.prove(draft.id)));
    const isUntried = proof === "none" || proof === "stale";
    return note(
      isUntried ? "accent" : "caution",
      "It is not proven as it stands.",
      isUntried
        ? button("Prove it now", prove, { icon: "play" })
        : button("See why", () => this.#bench?.show("proof")),
    );
  }

  /** @param {DraftView} view */
  #conflictChoices({ toml, file_toml, name }) {
    const draft = this.#draft;
    const reload = () =>
      this.#work("Reading the file…", () => draft.replace(() => draftsApi.reload(draft.id)));
    const otherName = textInput({ name: "other-name", required: true, value: `${name}-2` });
    const saveAs = () => this.save({ save_as: otherName.value.trim() });
    return [
      note("fail", CONFLICT),
      el(
        "div",
        { class: "cluster" },
        button("Take the file's text", reload, { title: "Undo brings yours back" }),
        button("Replace the file", () => this.save({ replace: true }), {
          title: "A copy of the file is kept",
        }),
      ),
      form(
        saveAs,
        { class: "path-row" },
        field("Or keep both, with yours named", otherName),
        submitButton("Save as", ""),
      ),
      file_toml === null ? hint("The file cannot be read.") : bothTexts(toml, file_toml),
    ];
  }
}
customElements.define("ty-save-step", SaveStep);

/** @param {DraftView} view @param {boolean} hasSolution */
function savedNote({ path, seed, backup }, hasSolution) {
  const agent = hasSolution ? "solution" : "reference";
  const file = /^[\w@%+=:,./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  const command = `tiltyard run --tasks ${file}${seed === "0" ? "" : ` --seed ${seed}`} --agent ${agent}`;
  return note(
    "pass",
    "Saved. This runs it:",
    el("pre", { class: "bench-code" }, command),
    copyButton("Copy the command", () => command),
    backup && hint(`The text that it replaced is in \`${backup}\`.`),
  );
}
