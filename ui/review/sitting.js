// One reviewer's way through one queue. It draws nothing.

import { api } from "../lib/api.js";

/** @import { ReviewCase, RulingRequest, Verdict } from "../generated/api.js" */

export class Sitting {
  /** Cases keep their place once they are ruled on, so that the way back stays. @type {string[]} */
  #cases = [];
  /** Null when nothing is left to show. @type {string | null} */
  current = null;
  /** @type {Set<string>} */
  #ruled = new Set();
  /** @type {Set<string>} */
  #skipped = new Set();
  /** Each ruling, with the one that would undo it. @type {{of: ReviewCase, verdict: Verdict, note: string, before: RulingRequest}[]} */
  #given = [];
  /** The next case, read ahead. @type {{id: string, reading: Promise<ReviewCase>} | undefined} */
  #ahead;

  /** @param {string} reviewer */
  constructor(reviewer) {
    this.reviewer = reviewer;
  }

  get latest() {
    return this.#given.at(-1);
  }

  get skipped() {
    return this.#skipped.size;
  }

  get ruled() {
    return this.#ruled.size;
  }

  /** @param {string[]} queued All that the server now lists. */
  follow(queued) {
    const listed = new Set(queued);
    const stays = (/** @type {string} */ id) =>
      listed.has(id) || this.#ruled.has(id) || id === this.current;
    this.#cases = [...new Set([...this.#cases.filter(stays), ...queued])];
    for (const id of this.#skipped) if (!stays(id)) this.#skipped.delete(id);
    this.current ??= this.#nextOpen();
  }

  /** @param {string} id */
  async read(id) {
    const ahead = this.#ahead?.id === id ? this.#ahead.reading : undefined;
    const fresh = () => api.reviewCase(id, this.reviewer);
    const found = await (ahead?.catch(fresh) ?? fresh());
    const next = this.#nextOpen();
    this.#ahead = next ? { id: next, reading: api.reviewCase(next, this.reviewer) } : undefined;
    this.#ahead?.reading.catch(() => {});
    return found;
  }

  /** @param {1 | -1} step */
  move(step) {
    const at = this.current ? this.#cases.indexOf(this.current) : this.#cases.length;
    this.current = this.#cases[at + step] ?? (step < 0 ? this.current : this.#nextOpen());
  }

  skip() {
    if (this.current && !this.#ruled.has(this.current)) this.#skipped.add(this.current);
    this.current = this.#nextOpen();
  }

  returnToSkipped() {
    this.#skipped.clear();
    this.current = this.#nextOpen();
  }

  /** It moves on only once the ruling is stored. @param {ReviewCase} of @param {Verdict} verdict @param {string} note */
  async rule(of, verdict, note) {
    const { reviewer } = this;
    await api.ruleOnCase(of.id, { reviewer, verdict, note });
    const own = of.disclosed?.own;
    const before = { reviewer, verdict: own?.verdict ?? "undecided", note: own?.note ?? null };
    this.#given.push({ of, verdict, note, before: /** @type {RulingRequest} */ (before) });
    this.#ruled.add(of.id);
    this.#skipped.delete(of.id);
    this.current = this.#nextOpen();
  }

  /** Returns to the case of the latest ruling, and gives that ruling. */
  async undo() {
    const { latest } = this;
    if (!latest) return undefined;
    await api.ruleOnCase(latest.of.id, latest.before);
    this.#given.pop();
    if (!this.#given.some(({ of }) => of.id === latest.of.id)) this.#ruled.delete(latest.of.id);
    this.#ahead = undefined;
    this.current = latest.of.id;
    return latest;
  }

  #nextOpen() {
    const at = this.current ? this.#cases.indexOf(this.current) : -1;
    const others = [...this.#cases.slice(at + 1), ...this.#cases.slice(0, Math.max(at, 0))];
    return others.find((id) => !this.#ruled.has(id) && !this.#skipped.has(id)) ?? null;
  }
}
