import { sitesApi } from "../lib/api/sites.js";
import { el, fill, form, setText, withCode } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { button, submitButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { loading, modal, setModalTitle } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { SourceFields } from "./source-fields.js";

/** @import { SiteDraft, SiteDraftRequest, SiteSetup } from "../generated/api.js" */

const TITLE = "Add your own application";

/** Drafts a pack, and shows it for editing. What was typed survives closing it. */
export class NewSiteDialog extends HTMLElement {
  /** What the shown draft was made from. @type {SiteDraftRequest | undefined} */
  #request;
  /** @type {AbortController | undefined} */
  #drafting;
  #onSaved;
  #fields = new SourceFields();
  #fieldset = el("fieldset", {}, this.#fields);
  #waiting = el("div", { class: "spacer" });
  #cancel = button("Cancel", () =>
    this.#drafting ? this.#drafting.abort() : this.#dialog.close(),
  );
  #draftButton = submitButton("Draft the pack");
  #draftProblem = new ProblemNote();
  #asking = form(
    () => this.#draft(),
    { class: "stack" },
    this.#fieldset,
    this.#draftProblem,
    el("footer", {}, this.#waiting, this.#cancel, this.#draftButton),
  );
  #findings = el("div", { class: "draft-findings", tabindex: 0, "aria-label": "Findings" });
  #toml = el("textarea", {
    name: "toml",
    "aria-label": "The pack",
    spellcheck: "false",
    wrap: "off",
  });
  #path = el("span", { class: "spacer clipped muted" });
  #saveButton = submitButton("Save");
  #saveProblem = new ProblemNote();
  #editing = form(
    () => this.#save(),
    { class: "site-draft", hidden: true },
    el("div", {}, this.#toml, this.#findings),
    this.#saveProblem,
    el(
      "footer",
      {},
      this.#path,
      button("Back", () => this.#show(false)),
      this.#saveButton,
    ),
  );
  #dialog = modal(TITLE, this.#asking, this.#editing);

  /** @param {(setup: SiteSetup) => unknown} onSaved */
  constructor(onSaved) {
    super();
    this.#onSaved = onSaved;
    this.#dialog.addEventListener("close", () => this.#drafting?.abort());
  }

  connectedCallback() {
    fill(this, this.#dialog);
  }

  open() {
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#show(!this.#editing.hidden);
  }

  /** @param {boolean} isDraft */
  #show(isDraft) {
    this.#asking.hidden = isDraft;
    this.#editing.hidden = !isDraft;
    setModalTitle(this.#dialog, isDraft ? `The pack for ${this.#request?.name}` : TITLE);
    (isDraft ? this.#saveButton : this.#fields).focus();
  }

  async #draft() {
    if (this.#drafting) return;
    const { request } = this.#fields;
    const isEdited = this.#toml.value !== this.#toml.defaultValue;
    // Going back for a look must not cost the edits.
    if (isEdited && JSON.stringify(request) === JSON.stringify(this.#request))
      return this.#show(true);
    this.#drafting = new AbortController();
    const { signal } = this.#drafting;
    const starts = request.look && request.source.from !== "url";
    this.#draftProblem.clear();
    this.#setBusy(starts ? "Starting it. A first build can take minutes…" : "Drafting…");
    try {
      this.#showDraft(request, await sitesApi.draft(request, signal));
    } catch (error) {
      if (!signal.aborted) this.#draftProblem.show(error);
    }
    this.#drafting = undefined;
    this.#setBusy("");
  }

  /** @param {string} words Empty once the work is over. */
  #setBusy(words) {
    fill(this.#waiting, words && loading(words));
    if (words) this.#cancel.focus();
    this.#fieldset.disabled = words !== "";
    this.#draftButton.ariaDisabled = String(words !== "");
  }

  /** @param {SiteDraftRequest} request @param {SiteDraft} draft */
  #showDraft(request, { toml, path, notes, files, variables, problem }) {
    this.#request = request;
    this.#toml.defaultValue = toml;
    this.#toml.value = toml;
    const beside = files.length > 0 ? `, with ${counted(files.length, "file")} beside it` : "";
    setText(this.#path, `${path}${beside}`);
    this.#path.title = [path, ...files.slice(0, 20)].join("\n");
    const names = variables.map(({ name }) => `\`${name}\``).join(", ");
    const secrets = `It reads ${names} from the environment. Set them whenever you start Tiltyard, or in the site's details.`;
    const attached = "Saving also attaches its `address` in your settings.";
    fill(
      this.#findings,
      problem
        ? finding("warning", "Its first page was not read", [problem])
        : request.look && finding("pass", "It answers", ["`[ready]` is from its first page."]),
      variables.length > 0 && finding("lock", "Secrets", [secrets]),
      request.source.from === "url" && finding("globe", "It runs by itself", [attached]),
      notes.length > 0 && finding("help", "To look at", notes),
    );
    this.#saveProblem.clear();
    this.#show(true);
    this.#toml.scrollTop = 0;
  }

  async #save() {
    const request = this.#request;
    if (!request || this.#saveButton.ariaDisabled === "true") return;
    this.#saveButton.ariaDisabled = "true";
    await this.#saveProblem.guard(async () => {
      const setup = await sitesApi.save({ request, toml: this.#toml.value });
      this.#request = undefined;
      this.#fields.clear();
      this.#show(false);
      this.#dialog.close();
      this.#onSaved(setup);
    });
    this.#saveButton.ariaDisabled = "false";
  }
}
customElements.define("ty-new-site-dialog", NewSiteDialog);

/** @param {import("../parts/icons.js").IconName} name @param {string} title @param {string[]} lines */
function finding(name, title, lines) {
  const items = lines.map((line) => el("li", { class: "verbatim" }, ...withCode(line)));
  const heading = el("h3", {}, icon(name), title);
  return el("section", { "data-finding": name }, heading, el("ul", {}, ...items));
}
