import { draftsApi } from "../lib/api/drafts.js";
import { takeApi } from "../lib/api/take.js";
import { TypedField } from "./typed-field.js";

/** @import { DraftEdit, DraftView, TakeView } from "../generated/api.js" */
/** @import { Table } from "./steps/step-words.js" */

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
    return this.#fields.some((field) => field.unsent);
  }

  /** Sends all that was typed. It rejects if some of it did not reach the draft. */
  async flush() {
    await Promise.all(this.#fields.map((field) => field.flush()));
    await this.#turn;
    if (this.#fields.some((field) => field.refused)) {
      throw new Error("Some of what you typed is not in the draft yet. Its field says why.");
    }
  }

  /** @param {DraftEdit[] | ((template: Table) => DraftEdit[])} edits A function sees the draft as it is by then. */
  edit(edits) {
    return this.replace(async () => {
      const list = Array.isArray(edits) ? edits : edits(this.template);
      return list.length > 0 ? draftsApi.edit(this.id, list) : this.view;
    });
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
