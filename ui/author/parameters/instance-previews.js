import { draftsApi } from "../../lib/api/drafts.js";
import { parametersApi } from "../../lib/api/parameters.js";
import { el, fill, withCode } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { handleKeys } from "../../lib/keys.js";
import { oneAtATime } from "../../lib/pace.js";
import { button, iconButton } from "../../parts/controls.js";
import { loading } from "../../parts/pieces.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { hint, note, redraw } from "../pieces.js";
import { TypedField } from "../typed-field.js";

/** @import { InstancePreview, SeedPreview } from "../../generated/api.js" */
/** @import { Desk } from "./desk.js" */

/** The server keeps four worlds, and the open suite may need one. */
const MOST_SEEDS = 3;
const FIRST_SHOWN = 5;
const MOST_INSTANCES = 100;

/** How many tasks the template gives, and what they are on a few seeds. */
export class InstancePreviews extends HTMLElement {
  #desk;
  /** @type {Map<string, {element: HTMLElement, preview?: SeedPreview, showsAll: boolean}>} */
  #seeds = new Map();
  #problem = new ProblemNote();
  #count = el("input", { type: "number", name: "instances", min: 1, max: MOST_INSTANCES });
  #typedCount;
  #list = el("div", { class: "stack" });
  #more = button("Preview other seeds", () => this.#addSeeds(), { icon: "plus" });
  #load = oneAtATime(() =>
    this.#problem.guard(
      () => this.#loadEach(),
      () => this.#load(),
    ),
  );

  /** @param {Desk} desk */
  constructor(desk) {
    super();
    this.#desk = desk;
    const countProblem = new ProblemNote();
    this.#typedCount = new TypedField(this.#count, (text) => this.#setCount(text), countProblem);
    this.#count.addEventListener("keydown", (event) =>
      handleKeys(event, { Enter: () => this.#typedCount.flush() }),
    );
    const count = el("label", { class: "bench-row bench-hint" }, "Instances", this.#count);
    const header = el("header", {}, el("h3", {}, "Preview"), count);
    const all = [header, countProblem, this.#problem, this.#list, el("div", {}, this.#more)];
    fill(this, el("section", { class: "bench-group" }, ...all));
  }

  update() {
    const { seed, template } = this.#desk.bench().draft;
    this.#typedCount.show(
      String(/** @type {{instances?: number} | null} */ (template)?.instances ?? 1),
    );
    this.#addSeed(seed);
    this.#load();
  }

  /** @param {string} text */
  async #setCount(text) {
    const value = Number(text);
    if (!Number.isInteger(value) || value < 1 || value > MOST_INSTANCES) {
      throw new Error(`A template gives from 1 to ${MOST_INSTANCES} instances.`);
    }
    await this.#desk.bench().edit([{ op: "set", path: ["instances"], value }]);
  }

  /** @param {string} seed */
  #addSeed(seed) {
    if (this.#seeds.has(seed)) return;
    const element = el("section", { class: "bench-group seed", "aria-label": `Seed ${seed}` });
    fill(element, loading(`Drawing on seed ${seed}`));
    this.#seeds.set(seed, { element: this.#list.appendChild(element), showsAll: false });
  }

  #addSeeds() {
    const own = this.#desk.bench().draft.seed;
    let last = [...this.#seeds.keys()].map(BigInt).at(-1) ?? 0n;
    for (const seed of this.#seeds.keys()) if (seed !== own) this.#dropSeed(seed);
    while (this.#seeds.size < MOST_SEEDS) this.#addSeed(String(BigInt.asUintN(64, ++last)));
    this.#load();
  }

  /** @param {string} seed */
  #dropSeed(seed) {
    this.#seeds.get(seed)?.element.remove();
    this.#seeds.delete(seed);
  }

  /** A new world takes a moment, so each seed shows as soon as it is ready. */
  async #loadEach() {
    for (const [seed, shown] of this.#seeds) {
      shown.preview = await parametersApi.preview(this.#desk.bench().draft.id, seed);
      this.#draw(seed);
    }
  }

  /** @param {string} seed */
  #draw(seed) {
    const shown = this.#seeds.get(seed);
    if (!shown?.preview) return;
    const { instances, rejections, flaw } = shown.preview;
    const { draft, canTake } = this.#desk.bench();
    const wanted = Number(this.#count.value);
    const { sites, draws } = this.#desk.view();
    const isOfOneWorld =
      seed !== draft.seed &&
      sites.some((it) => it.is_builtin) &&
      draws.every((it) => it.source !== "query");
    redraw(shown.element, [isOfOneWorld, shown.preview, shown.showsAll, draft.seed, wanted], () => {
      const count =
        instances.length < wanted
          ? `${instances.length} of ${wanted} instances`
          : counted(instances.length, "instance");
      const close =
        seed !== draft.seed && iconButton("close", `Hide seed ${seed}`, () => this.#dropSeed(seed));
      const title = el("h4", {}, `Seed ${seed}`, el("span", { class: "muted" }, count));
      const rows = instances.slice(0, shown.showsAll ? undefined : FIRST_SHOWN);
      const showAll = () => {
        shown.showsAll = true;
        this.#draw(seed);
      };
      const rejected = rejections.map(({ why, draws }) =>
        el("li", { class: "bench-hint" }, `${counted(draws, "draw")} rejected: `, ...withCode(why)),
      );
      return [
        el("header", {}, title, close),
        isOfOneWorld &&
          hint(
            `This seed makes other data than seed ${draft.seed}, and a list's values may not be in it. A query follows the seed.`,
          ),
        flaw && note("caution", `As it stands, the template gives no tasks: ${flaw}`),
        el(
          "ol",
          { class: "bench-list" },
          ...rows.map((it, at) => this.#instance(it, seed, at, canTake)),
        ),
        rows.length < instances.length &&
          el("div", {}, button(`Show all ${instances.length}`, showAll, { look: "quiet" })),
        rejected.length > 0 && el("ul", {}, ...rejected),
      ];
    });
  }

  /** @param {InstancePreview} preview @param {string} seed @param {number} instance @param {boolean} canTake */
  #instance({ intent, parameters, checks, is_tried }, seed, instance, canTake) {
    const choose = () =>
      this.#problem.guard(async () => {
        const bench = this.#desk.bench();
        await bench.change(() =>
          draftsApi.settle(bench.draft.id, { seed, instance, pinned: parameters }),
        );
        if (canTake) await bench.beginTake("keep");
      });
    const control = button(canTake ? "Try" : "Choose", choose, {
      title: "Takes and live checks will be about this one",
    });
    control.ariaLabel = `${control.textContent} instance ${instance + 1} of seed ${seed}`;
    const pair = (/** @type {Node | string} */ term, /** @type {unknown} */ value) => {
      const text = typeof value === "string" ? value : JSON.stringify(value);
      return el("div", {}, el("dt", {}, term), el("dd", { title: text }, text));
    };
    const values = Object.entries(parameters).map(([name, value]) =>
      pair(el("code", {}, name), value),
    );
    const expected = checks.map(({ label, expected }) => pair(label, expected));
    const lists = [el("dl", { class: "expected" }, ...expected), el("dl", {}, ...values)];
    const text = el("div", { class: "grow" }, el("p", {}, intent), ...lists);
    return el(
      "li",
      { class: "bench-row" },
      text,
      is_tried ? el("span", { class: "tag accent" }, "trying") : control,
    );
  }
}
customElements.define("ty-instance-previews", InstancePreviews);
