// The form's controls. Each is named as its field is in a study file.

import { el, fill } from "../lib/dom.js";
import { RULES, suiteTitle } from "../lib/format.js";
import { field, textInput } from "../parts/controls.js";
import { note, section } from "./pieces.js";
import { KINDS } from "./projection.js";
import { QuestionList } from "./question-list.js";
import { TaskPicker } from "./task-picker.js";

/** @import { Design, OfferedTask, Rules, SamplingMethod, TaskKind } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

/** @type {Record<SamplingMethod, string>} */
export const METHODS = {
  per_template: "One task a template",
  stratified: "Stratified by site and kind",
  listed: "Tasks that I list",
};

const LABELS = {
  name: "Name",
  suite: "Suite",
  seed: "World's seed",
  rules: "Rules",
  "sampling.method": "Sampling",
  "sampling.size": "How many tasks",
  "sampling.seed": "Sampling seed",
  "sampling.sites": "Only these sites",
  "sampling.kinds": "Only these kinds",
  "sampling.ids": "Measured tasks",
  "sampling.skip": "Tasks never to draw",
  participants: "Participants",
  attempts_per_task: "Attempts at each task",
  time_limit_seconds: "Time limit, in seconds",
  agent_step_limit: "Agents' step limit",
  "viewport.width": "Page width",
  "viewport.height": "Page height",
  expected_percent: "Expected success, in %",
  expected_seconds: "Expected seconds a task",
  practice: "Practice tasks",
  instructions: "Instructions",
  consent: "Consent",
};
/** @typedef {keyof typeof LABELS} Name */

/** What the form calls a field such as `sampling.ids[2]`. @param {string} path */
export function labelOf(path) {
  const question = /^question\[(\d+)/.exec(path);
  if (question) return `Question ${Number(question[1]) + 1}`;
  const name = path.replace(/\[.*/, "");
  return LABELS[/** @type {Name} */ (name)] ?? name.charAt(0).toUpperCase() + name.slice(1);
}

export class DesignFields extends HTMLElement {
  /** @type {Map<Name, HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>} */
  #controls = new Map();
  /** @type {string[]} */
  #sources = [];
  #sites = el("div", { class: "cluster" });
  #kinds = el("div", { class: "cluster" });
  #ids = picker("sampling.ids");
  #skip = picker("sampling.skip");
  #practice = picker("practice");
  #questions = new QuestionList();
  #size = this.#whole("sampling.size");
  #filters = el(
    "div",
    { class: "stack" },
    tickGroup("sampling.sites", this.#sites),
    tickGroup("sampling.kinds", this.#kinds),
    this.#skip,
  );
  #sections = [
    section(
      "Tasks",
      "A suite of your own is offered here once it has been opened on the Tasks page.",
      this.#labelled("name", textInput({ maxlength: 100 })),
      grid(
        this.#menu("suite", {}),
        this.#whole("seed"),
        this.#menu("rules", { "": "The suite's own", ...RULES }),
      ),
      grid(this.#menu("sampling.method", METHODS), this.#size, this.#whole("sampling.seed")),
      this.#filters,
      this.#ids,
    ),
    section(
      "People and terms",
      "Agents get the same time limit and page size. The two guesses serve only the projection.",
      grid(
        this.#whole("participants"),
        this.#whole("attempts_per_task"),
        this.#whole("time_limit_seconds"),
        this.#whole("viewport.width"),
        this.#whole("viewport.height"),
        this.#whole("agent_step_limit", "None"),
        this.#whole("expected_percent"),
        this.#whole("expected_seconds"),
      ),
    ),
    section(
      "What participants see",
      "Everyone does the practice tasks first, and nobody is measured on their templates.",
      this.#practice,
      this.#labelled("instructions", el("textarea", { rows: 6 })),
      this.#labelled("consent", el("textarea", { rows: 7 })),
      note("Use the words that your ethics board approved."),
    ),
    section("Background questions", "They are asked once, after consent.", this.#questions),
  ];

  constructor() {
    super();
    this.addEventListener("input", () => this.#followMethod());
  }

  connectedCallback() {
    this.className = "stack";
    fill(this, ...this.#sections);
  }

  /** @param {string[]} sources */
  set sources(sources) {
    this.#sources = sources;
    this.#offerSuites(this.#text("suite"));
  }

  /** @param {OfferedTask[]} tasks */
  set offered(tasks) {
    for (const it of [this.#ids, this.#skip, this.#practice]) it.offered = tasks;
    const chosen = ticked(this.#sites);
    const sites = [...new Set([...tasks.flatMap((task) => task.sites), ...chosen])].sort();
    fill(this.#sites, ...sites.map((site) => tick(site, site, chosen)));
  }

  /** @param {string[]} paths The fields that have a problem. */
  set invalid(paths) {
    for (const [name, control] of this.#controls) {
      control.setAttribute("aria-invalid", String(paths.includes(name)));
    }
  }

  /** @returns {Design} */
  get value() {
    // What is no whole number is sent as one that no field allows, so that its range is told.
    const whole = (/** @type {Name} */ name) =>
      /^\d{1,9}$/.test(this.#text(name)) ? Number(this.#text(name)) : 0;
    const optional = (/** @type {Name} */ name) => (this.#text(name) ? whole(name) : null);
    const method = /** @type {SamplingMethod} */ (this.#text("sampling.method"));
    const isListed = method === "listed";
    return {
      name: this.#text("name"),
      suite: this.#text("suite"),
      seed: this.#text("seed") || "0",
      rules: /** @type {Rules} */ (this.#text("rules")) || null,
      sampling: {
        method,
        size: isListed ? null : optional("sampling.size"),
        ids: isListed ? this.#ids.value : [],
        sites: isListed ? [] : ticked(this.#sites),
        kinds: isListed ? [] : /** @type {TaskKind[]} */ (ticked(this.#kinds)),
        skip: isListed ? [] : this.#skip.value,
        seed: this.#text("sampling.seed") || "0",
      },
      participants: whole("participants"),
      attempts_per_task: whole("attempts_per_task"),
      time_limit_seconds: whole("time_limit_seconds"),
      agent_step_limit: optional("agent_step_limit"),
      viewport: { width: whole("viewport.width"), height: whole("viewport.height") },
      instructions: this.#text("instructions"),
      consent: this.#text("consent"),
      questions: this.#questions.value,
      practice: this.#practice.value,
      expected_percent: whole("expected_percent"),
      expected_seconds: whole("expected_seconds"),
    };
  }

  set value(design) {
    const { sampling } = design;
    this.#offerSuites(design.suite);
    for (const [name, control] of this.#controls) {
      const [outer, inner] = name.split(".");
      const part = Reflect.get(design, outer);
      control.value = String((inner ? part[inner] : part) ?? "");
    }
    fill(this.#sites, ...sampling.sites.map((site) => tick(site, site, sampling.sites)));
    const kinds = Object.entries(KINDS).map(([kind, label]) => tick(kind, label, sampling.kinds));
    fill(this.#kinds, ...kinds);
    this.#ids.value = sampling.ids;
    this.#skip.value = sampling.skip;
    this.#practice.value = design.practice;
    this.#questions.value = design.questions;
    this.#followMethod();
  }

  /** @param {Name} name */
  #text(name) {
    return this.#controls.get(name)?.value.trim() ?? "";
  }

  #followMethod() {
    const method = this.#text("sampling.method");
    this.#ids.hidden = method !== "listed";
    this.#filters.hidden = this.#size.hidden = method === "listed";
    const placeholder = method === "per_template" ? "Every template" : "";
    this.#controls.get("sampling.size")?.setAttribute("placeholder", placeholder);
  }

  /** @param {string} chosen */
  #offerSuites(chosen) {
    const menu = /** @type {HTMLSelectElement} */ (this.#controls.get("suite"));
    const options = this.#sources.map((value) => el("option", { value }, suiteTitle(value)));
    const isOwn = chosen && !this.#sources.includes(chosen);
    const own = isOwn && el("option", { value: chosen }, `${suiteTitle(chosen)} (the study's)`);
    fill(menu, own, ...options);
    menu.value = chosen;
  }

  /** @param {Name} name @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} control */
  #labelled(name, control) {
    control.name = name;
    this.#controls.set(name, control);
    return field(LABELS[name], control);
  }

  /** @param {Name} name @param {string} [placeholder] */
  #whole(name, placeholder) {
    return this.#labelled(name, textInput({ inputmode: "numeric", placeholder }));
  }

  /** @param {Name} name @param {Record<string, string>} labels By value. */
  #menu(name, labels) {
    const options = Object.entries(labels).map(([value, label]) => el("option", { value }, label));
    return this.#labelled(name, el("select", {}, ...options));
  }
}
customElements.define("ty-design-fields", DesignFields);

/** @param {Name} name */
function picker(name) {
  return new TaskPicker(LABELS[name], name);
}

/** @param {Child[]} fields */
function grid(...fields) {
  return el("div", { class: "study-grid" }, ...fields);
}

/** @param {Name} name @param {HTMLElement} ticks */
function tickGroup(name, ticks) {
  const label = LABELS[name];
  const attributes = { class: "field", role: "group", "aria-label": label };
  return el("div", attributes, el("span", {}, `${label} (all, if none is ticked)`), ticks);
}

/** @param {string} value @param {string} label @param {string[]} chosen */
function tick(value, label, chosen) {
  const box = el("input", { type: "checkbox", value, checked: chosen.includes(value) });
  return el("label", { class: "study-tick" }, box, label);
}

/** @param {HTMLElement} ticks */
function ticked(ticks) {
  return [...ticks.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
}
