import { referenceApi } from "../lib/api/reference.js";
import { el, fill, form, withCode } from "../lib/dom.js";
import { button, field, submitButton, textInput } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";
import { setting } from "./setting.js";

/** @import { KeyStatus, ReferenceOptions, ReferenceView } from "../generated/api.js" */

/** @type {Record<string, string>} */
const PART_LABELS = {
  screenshots: "Screenshots",
  dom: "DOM tools",
  tree: "Accessibility tree",
  pathfinding: "Pathfinding",
  planner: "Planner",
  memory: "Memory",
  "answer-pass": "Answer pass",
  guidelines: "Site guidelines",
  help: "Asking for help",
};

/** @param {string} name @param {string} placeholder @param {number | "any"} [step] */
function numberInput(name, placeholder, step = 1) {
  return el("input", { type: "number", name, placeholder, min: 0, step });
}

/** The reference agent's settings. Edits stay in the form until they are saved. */
export class ReferenceForm extends HTMLElement {
  /** @type {ReferenceOptions | undefined} What the form has no field for is kept as it is here. */
  #saved;
  #edited = false;
  #model = textInput({ name: "model" });
  #url = textInput({ name: "url", placeholder: "OpenAI's or Anthropic's" });
  #api = el(
    "select",
    { name: "api" },
    el("option", { value: "" }, "Automatic"),
    el("option", { value: "openai" }, "OpenAI-compatible"),
    el("option", { value: "anthropic" }, "Anthropic"),
  );
  #key = textInput({ type: "password", name: "key" });
  #keyState = el("p", { class: "muted" });
  #forget = button("Forget key", () => this.#forgetKey(), { look: "quiet" });
  #parts = el("div", { class: "agent-parts" });
  #numbers = {
    context_tokens: numberInput("context_tokens", ""),
    budget_steps: numberInput("budget_steps", "No budget"),
    budget_seconds: numberInput("budget_seconds", "No budget"),
    budget_tokens: numberInput("budget_tokens", "No budget"),
    input_price: numberInput("input_price", "Unknown", "any"),
    output_price: numberInput("output_price", "Unknown", "any"),
  };
  #state = el("span", { class: "muted", role: "status" });
  #test = button("Save and test", () => this.#saveAndTest());
  #problem = new ProblemNote();

  connectedCallback() {
    const numbers = this.#numbers;
    const model = [
      field("Model", this.#model),
      field("Context, in tokens", numbers.context_tokens),
      field("Address", this.#url),
      field("API", this.#api),
      field("Key", this.#key),
      this.#forget,
    ];
    const budgets = [
      field("Steps", numbers.budget_steps),
      field("Seconds", numbers.budget_seconds),
      field("Tokens", numbers.budget_tokens),
      field("$ a million tokens in", numbers.input_price),
      field("$ a million tokens out", numbers.output_price),
    ];
    const actions = el("div", { class: "cluster" }, this.#state, this.#test, submitButton("Save"));
    const parts = [
      setting(
        "model",
        "Agent",
        "The model behind the reference agent. Each task and its pages are sent to this address. A key goes into the system keyring, and is sent only to the host that it was saved for.",
        el("div", { class: "agent-model" }, ...model),
        this.#keyState,
      ),
      setting(
        "parts",
        "Agent's parts",
        "Switch off screenshots for a model that reads only text.",
        this.#parts,
      ),
      setting(
        "budgets",
        "Agent's budgets",
        "What it may spend on one attempt. With prices, each attempt shows its cost.",
        el("div", { class: "agent-budgets" }, ...budgets),
      ),
      el("footer", {}, this.#problem, actions),
    ];
    const save = () => this.#problem.guard(() => this.#save());
    const attributes = { class: "card", oninput: () => this.#setEdited(true, "Not saved yet") };
    this.#forget.hidden = true;
    fill(this, form(save, attributes, ...parts));
  }

  /** @returns {Promise<void>} */
  load() {
    return this.#problem.guard(
      async () => this.#show(await referenceApi.settings()),
      () => this.load(),
    );
  }

  /** @param {ReferenceView} view */
  #show({ options, parts, key, default_context_tokens }) {
    this.#saved = options;
    fill(this.#keyState, ...withCode(keyWords(key)));
    this.#forget.hidden = !key?.in_keyring;
    this.#key.placeholder = key?.in_keyring ? "Type to replace it" : "";
    this.#numbers.context_tokens.placeholder = String(default_context_tokens);
    if (this.#parts.childElementCount === 0) {
      fill(this.#parts, ...parts.map((part) => partSwitch(part)));
    } else if (this.#edited) {
      return;
    }
    for (const input of this.#parts.querySelectorAll("input")) {
      input.checked = !options.without?.includes(input.name);
    }
    if (this.#edited) return;
    this.#model.value = options.model ?? "";
    this.#url.value = options.url ?? "";
    this.#api.value = options.api?.toLowerCase() ?? "";
    for (const [name, input] of Object.entries(this.#numbers)) {
      input.value = String(options[/** @type {keyof ReferenceOptions} */ (name)] ?? "");
    }
  }

  /** @param {boolean} edited @param {string} words */
  #setEdited(edited, words) {
    this.#edited = edited;
    this.toggleAttribute("data-edited", edited);
    this.#state.textContent = words;
  }

  /** @returns {ReferenceOptions} */
  #read() {
    if (!this.#saved)
      throw new Error("The saved settings could not be read, so none are replaced.");
    const off = [...this.#parts.querySelectorAll("input")].filter((input) => !input.checked);
    const numbers = Object.entries(this.#numbers).map(([name, input]) => [
      name,
      input.value === "" ? null : input.valueAsNumber,
    ]);
    return {
      ...this.#saved,
      ...Object.fromEntries(numbers),
      model: this.#model.value.trim() || null,
      url: this.#url.value.trim() || null,
      api: this.#api.value || null,
      without: off.length > 0 ? off.map((input) => input.name) : null,
    };
  }

  async #save() {
    const [sent, key] = [this.#read(), this.#key.value];
    let view = await referenceApi.save(sent);
    if (key.trim()) {
      this.#show(view);
      this.#state.textContent = "Saved, but for the key";
      view = await referenceApi.saveKey(key);
      this.#key.value = "";
    }
    if (JSON.stringify(sent) === JSON.stringify(this.#read())) this.#setEdited(false, "Saved");
    this.#show(view);
  }

  async #saveAndTest() {
    if (this.#test.ariaDisabled === "true" || !this.#model.form?.reportValidity()) return;
    this.#test.ariaDisabled = "true";
    await this.#problem.guard(async () => {
      await this.#save();
      this.#problem.clear();
      this.#state.textContent = "Asking the model…";
      const { took_ms } = await referenceApi.test().catch((error) => {
        this.#state.textContent = "Saved, but the test failed";
        throw error;
      });
      this.#state.textContent = `The model answered in ${(took_ms / 1000).toFixed(1)} s`;
    });
    this.#test.ariaDisabled = null;
  }

  #forgetKey() {
    return this.#problem.guard(async () => {
      this.#show(await referenceApi.forgetKey());
      this.#key.focus();
    });
  }
}
customElements.define("ty-reference-form", ReferenceForm);

/** @param {string} name */
function partSwitch(name) {
  const input = el("input", { type: "checkbox", name });
  return el("label", { class: "toggle" }, input, PART_LABELS[name] ?? name);
}

/** @param {KeyStatus | null} key */
function keyWords(key) {
  if (!key) return "A local server, such as `http://localhost:8080/v1`, usually needs no key.";
  if (key.variable) return `The key is taken from \`${key.variable}\`, which comes first.`;
  if (key.in_keyring) return `The keyring has a key for ${key.host}.`;
  if (!key.keyring_problem) return `The keyring has no key for ${key.host}.`;
  return "No system keyring can be used here. To give a key, start Tiltyard with it in `TILTYARD_MODEL_KEY`.";
}
