import { fill } from "../lib/dom.js";
import { Page } from "../shell/page.js";
import { DesignForm } from "./design-form.js";
import { StudyList } from "./study-list.js";
import { StudyView } from "./study-view.js";

/** @import { SavedStudy, Status } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */
/** @import { Command } from "../shell/command-dialog.js" */

/** The list at `#/studies`, a study at `#/studies/ID`, and the form at `new` and `ID/edit`. */
export class StudiesPage extends Page {
  #list = new StudyList((saved) => this.#opened(saved));
  #form = new DesignForm((saved) => this.#opened(saved));
  #view = new StudyView();
  /** @type {StudyList | DesignForm | StudyView | undefined} */
  #shown;

  connectedCallback() {
    this.classList.add("scrolling-page");
    fill(this, this.#list, this.#form, this.#view);
  }

  /** @param {Status} status */
  statusChanged(status) {
    this.#form.status = status;
  }

  /** @param {Route} route */
  enter({ id, query }) {
    const [study, part] = id.split("/");
    const isForm = study === "new" || part === "edit";
    this.leave();
    this.#shown = isForm ? this.#form : study ? this.#view : this.#list;
    for (const it of [this.#list, this.#form, this.#view]) it.hidden = it !== this.#shown;
    this.scrollTop = 0;
    if (isForm) this.#form.open(study === "new" ? "" : study, query.get("from") ?? "");
    else if (study) this.#view.open(study);
    else this.#list.refresh();
  }

  leave() {
    this.#view.close();
  }

  refresh() {
    if (!(this.#shown instanceof DesignForm)) this.#shown?.refresh();
  }

  unsaved() {
    return this.#form.isEdited ? "The study that you are designing is not saved." : "";
  }

  /** @returns {Command[]} */
  commands() {
    return [["New study", () => location.assign("#/studies/new")]];
  }

  /** @param {SavedStudy} saved */
  #opened(saved) {
    this.#view.justSaved = saved;
    location.hash = `#/studies/${saved.id}`;
  }
}
customElements.define("ty-studies-page", StudiesPage);
