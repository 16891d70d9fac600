// A solution's nested steps as rows, and the edits that change them.

import { isTable, listOf, verbOf } from "./step-words.js";

/** @import { DraftEdit } from "../../generated/api.js" */
/** @import { Table } from "./step-words.js" */

/** @typedef {(string | number)[]} Path */

/**
 * @typedef {{sort: "step", path: Path, number: string, depth: number, step: unknown, isFirst: boolean, isLast: boolean}} StepRow
 * @typedef {{sort: "else" | "end", path: Path, depth: number}} ListRow Its path is that of a list of steps.
 */

export const STEPS = ["solution", "steps"];

/** @param {unknown} root @param {Path} path In it, one value stands for a list of it. */
export function valueAt(root, path) {
  return path.reduce((value, part) => {
    if (typeof part === "number") return listOf(value)[part];
    return isTable(value) ? value[part] : undefined;
  }, root);
}

/** @param {Table} template */
export function stepsOf(template) {
  return listOf(valueAt(template, STEPS));
}

/** @param {unknown[]} steps @returns {(StepRow | ListRow)[]} */
export function rowsOf(
  steps,
  list = /** @type {Path} */ (STEPS),
  prefix = "",
  depth = 0,
  first = 1,
) {
  const rows = steps.flatMap((step, index) => {
    const [path, number] = [[...list, index], `${prefix}${index + first}`];
    const ends = { isFirst: index === 0, isLast: index === steps.length - 1 };
    /** @type {(StepRow | ListRow)[]} */
    const own = [{ sort: "step", path, number, depth, step, ...ends }];
    if (!isTable(step) || !verbOf(step)) return own;
    for (const key of ["do", "else"].filter((key) => key in step)) {
      if (key === "else") own.push({ sort: "else", path: [...path, key], depth });
      const from = key === "else" ? listOf(step.do).length + 1 : 1;
      own.push(...rowsOf(listOf(step[key]), [...path, key], `${number}.`, depth + 1, from));
    }
    return own;
  });
  return [...rows, { sort: "end", path: list, depth }];
}

/**
 * A take or an outside edit can move the steps while a click is on its way.
 * @param {{path: Path, step: unknown}} row @param {DraftEdit[]} edits @returns {(template: Table) => DraftEdit[]}
 */
export function ifUnchanged({ path, step }, edits) {
  return (template) => {
    if (JSON.stringify(valueAt(template, path)) === JSON.stringify(step)) return edits;
    throw new Error("That step has moved or changed meanwhile, so nothing was done.");
  };
}

/** Why a step may not replay. @param {unknown} step @returns {string[]} */
export function doubtsAbout(step) {
  if (!isTable(step)) return [];
  const parts = [step, step.in, step.after, step.before].filter(isTable);
  const countsBlindly = parts.some((part) => "nth" in part && !part.after && !part.before);
  return countsBlindly ? ["It goes by position, which other data may change."] : [];
}
