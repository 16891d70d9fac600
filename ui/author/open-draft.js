import { draftsApi } from "../lib/api/drafts.js";
import { takeApi } from "../lib/api/take.js";
import { RequestFailed } from "../lib/api.js";
import { StepForm } from "./steps/step-form.js";
import { TypedField } from "./typed-field.js";

/** @import { DraftEdit, DraftView, TakeView } from "../generated/api.js" */
/** @import { Table } from "./steps/step-words.js" */

const CONFLICT = 409;

/** The draft in an editor. Its requests go one after another, so an older never undoes a newer. */
export class OpenDraft {
  /** @type {TakeView | null} */
  take = null;
  #turn = Promise.resolve();
  /** A reading that has yet to begin, which serves all who ask meanwhile. @type {Promise<void> | undefined} */
  #reading;
  #editor;
  #onChange;

  /** @param {DraftView} view @param {Element} editor Holds its fields. @param {() => unknown} onChange */
  constructor(view, editor, onChange) {
    this.#editor = editor;
    this.id = view.id;
    this.view = view;
    this.#onChange = onChange;
  }

  /** Empty while the text is not TOML. */
  get template() {
    return /** @type {Table} */ (this.view.template ?? {});
  }

  get #fields() {
    return TypedField.allIn(this.#editor);
  }

  get hasUnsentText() {
    return this.#hasChangedStep || this.#fields.some((field) => field.unsent);
  }

  get #hasChangedStep() {
    const form = this.#editor.querySelector("ty-step-form");
    return form instanceof StepForm && form.isChanged;
  }

  /** Sends all that was typed. It rejects if some of it did not reach the draft. */
  async flush() {
    await Promise.all(this.#fields.map((field) => field.flush()));
    await this.#turn;
    if (this.#hasChangedStep) throw new Error("A step is being edited. Apply or cancel it first.");
    if (this.#fields.some((field) => field.refused)) {
      throw new Error("Some of what you typed is not in the draft yet. Its field says why.");
    }
  }

  /** @param {DraftEdit[] | ((template: Table) => DraftEdit[])} edits A function sees the draft as it is by then. */
  edit(edits) {
    if (Array.isArray(edits)) return this.replace(() => draftsApi.edit(this.id, edits));
    const send = async () => {
      const list = edits(this.template);
      // An index means something only in the text that it was counted in.
      const isCounted = list.some(({ path }) => path.some((part) => typeof part === "number"));
      const revision = isCounted ? this.view.revision : undefined;
      return list.length > 0 ? draftsApi.edit(this.id, list, revision) : this.view;
    };
    return this.replace(() =>
      send().catch(async (error) => {
        if (!(error instanceof RequestFailed && error.status === CONFLICT)) throw error;
        await this.#read();
        return send();
      }),
    );
  }

  /** @param {() => Promise<DraftView>} send */
  replace(send) {
    return this.#inTurn(async () => {
      this.view = await send();
    });
  }

  /** @param {() => Promise<unknown>} send */
  change(send) {
    return this.#inTurn(() => send().then(() => this.#read()));
  }

  refresh() {
    this.#reading ??= this.#inTurn(() => {
      this.#reading = undefined;
      return this.#read();
    });
    return this.#reading;
  }

  async #read() {
    [this.view, this.take] = await Promise.all([draftsApi.get(this.id), takeApi.take(this.id)]);
  }

  /** @param {() => Promise<unknown>} work */
  #inTurn(work) {
    const done = this.#turn.then(work).then(() => void this.#onChange());
    this.#turn = done.catch(() => {});
    return done;
  }
}
