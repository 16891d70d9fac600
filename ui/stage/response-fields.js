import { el, fill, setText } from "../lib/dom.js";
import { handleKeys } from "../lib/keys.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { field } from "../parts/controls.js";
import { FoundData } from "./found-data.js";
import { isObject, parseJson } from "./readings.js";

/** @import { Finish } from "../generated/api.js" */
/** @import { Gap } from "./found-data.js" */

const TASK_TYPES = { RETRIEVE: "Find out", MUTATE: "Change", NAVIGATE: "Open a page" };
const ERRORS = {
  NOT_FOUND_ERROR: "It isn't there, or nothing matches",
  ACTION_NOT_ALLOWED_ERROR: "The site has no way to do it",
  PERMISSION_DENIED_ERROR: "This account isn't allowed to",
  DATA_VALIDATION_ERROR: "A detail is missing or not valid",
  UNKNOWN_ERROR: "Something else went wrong",
};

/** A WebArena-Verified response as a form. It is the same for every task, so it tells nothing. */
export class ResponseFields extends HTMLElement {
  #declaring = false;
  #type = new ChoiceSwitch("The task asks you to", TASK_TYPES, () => {});
  #found = new FoundData();
  #error = new ChoiceSwitch("Why can't it be done?", ERRORS, () => {});
  #details = el("textarea", { name: "details", rows: 1, placeholder: "Optional" });
  #failure = el(
    "div",
    { class: "response-failure" },
    group("Why can't it be done?", this.#error),
    field("Details", this.#details),
  );
  #gap = el("p", { class: "response-gap", role: "alert" });
  #json = el("code");
  #preview = el("details", {}, el("summary", {}, "As it will be sent"), this.#json);

  /** @param {string} draft */
  constructor(draft) {
    super();
    const saved = parseJson(draft);
    const { task_type, status, retrieved_data, error_details } = isObject(saved) ? saved : {};
    this.#type.value = String(task_type);
    this.#error.value = String(status);
    this.#found.data = Array.isArray(retrieved_data) ? retrieved_data : [];
    this.#details.value = typeof error_details === "string" ? error_details : "";
    this.#declaring = this.#error.value !== "";
    this.addEventListener("input", () => this.#update());
    // Enter would send the form, with what was found still to come.
    this.#type.addEventListener("keydown", (event) => {
      const next = [this.#found, this.#failure].find((part) => !part.hidden);
      if (next) handleKeys(event, { Enter: () => this.#focusAfterType() });
    });
    const type = group("The task asks you to", this.#type);
    fill(this, type, this.#found, this.#failure, this.#gap, this.#preview);
    this.#update();
  }

  get declaring() {
    return this.#declaring;
  }

  set declaring(declaring) {
    this.#declaring = declaring;
    this.#update();
  }

  get draft() {
    const data = this.#found.hidden ? [] : this.#found.data;
    return JSON.stringify({
      task_type: this.#type.value || null,
      status: this.#declaring ? this.#error.value || null : "SUCCESS",
      retrieved_data: data.length > 0 ? data : null,
      error_details: (this.#declaring && this.#details.value.trim()) || null,
    });
  }

  /** Null if something is missing, which it then points out. @returns {Finish | null} */
  finish() {
    const gap = this.#firstGap();
    if (!gap) return { how: "answer", answer: this.draft };
    setText(this.#gap, gap.message);
    gap.at.focus();
    return null;
  }

  focus() {
    if (this.#type.value && (this.#declaring || !this.#found.hidden)) this.#focusAfterType();
    else radioOf(this.#type).focus();
  }

  #focusAfterType() {
    (this.#declaring ? radioOf(this.#error) : this.#found).focus();
  }

  /** @returns {Gap | undefined} */
  #firstGap() {
    if (!this.#type.value) {
      return { message: "Choose what the task asks you to do.", at: radioOf(this.#type) };
    }
    if (this.#declaring && !this.#error.value) {
      return { message: "Choose why it can't be done.", at: radioOf(this.#error) };
    }
    if (this.#found.hidden) return undefined;
    const message = "Enter what you found. If there is nothing, choose “This can't be done”.";
    return this.#found.data.length > 0 ? this.#found.gap : { message, at: this.#found };
  }

  #update() {
    this.#found.hidden = this.#declaring || this.#type.value !== "RETRIEVE";
    this.#failure.hidden = !this.#declaring;
    setText(this.#gap, "");
    setText(this.#json, this.draft);
  }
}
customElements.define("ty-response-fields", ResponseFields);

/** @param {string} label @param {ChoiceSwitch} choices */
function group(label, choices) {
  return el("div", { class: "field" }, el("span", {}, label), choices);
}

/** The chosen one, or else the first. @param {ChoiceSwitch} choices */
function radioOf(choices) {
  const radios = [...choices.querySelectorAll("input")];
  return radios.find((radio) => radio.checked) ?? radios[0];
}
