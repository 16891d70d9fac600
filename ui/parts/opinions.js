// What rules, judges and reviewers have said of an attempt, as several pages show it.

import { el } from "../lib/dom.js";
import { moment, RULES } from "../lib/format.js";
import { icon } from "./icons.js";
import { verdictBadge } from "./pieces.js";

/** @import { JudgeIdentity, Judgement, Rules, Ruling } from "../generated/api.js" */

/** @param {Rules} rules */
export function rulesTitle(rules) {
  return el("h2", {}, RULES[rules]);
}

/** @param {JudgeIdentity} judge */
export function judgeLabel({ api, model, prompts_hash, prompt_file }) {
  const prompts = prompt_file ? `with ${prompt_file}` : "Tiltyard's prompts";
  const title = `API: ${api}. Hash of the prompts: ${prompts_hash}`;
  const version = el("code", {}, prompts_hash.slice(0, 8));
  return el("span", { title }, model, el("span", { class: "muted" }, `, ${prompts} `, version));
}

/** @param {JudgeIdentity | null} judge @param {Judgement[]} judgements */
export function judgeVotes(judge, judgements) {
  if (judgements.length === 0) return null;
  const by = judge && el("p", {}, "Judged by ", judgeLabel(judge));
  return el("div", { class: "judge-votes" }, by, ...judgements.map(poll));
}

/** @param {Judgement} judgement */
function poll({ reference, votes }) {
  const mean = votes.filter((vote) => vote.accepted).length / votes.length;
  const spread = Math.sqrt(mean * (1 - mean));
  const figures = votes.length > 1 && `Mean ${mean.toFixed(2)}, spread ${spread.toFixed(2)}`;
  const each = votes.map(({ prompt, accepted }) => {
    const verdict = accepted ? "pass" : "fail";
    const words = `${prompt}: ${accepted ? "yes" : "no"}`;
    return el("span", { class: "vote", "data-verdict": verdict }, icon(verdict), words);
  });
  return el(
    "div",
    {},
    el("p", { class: "muted verbatim" }, `Does it mean “${reference}”?`),
    el("p", { class: "cluster" }, ...each, figures && el("span", {}, figures)),
  );
}

/** @param {string[]} reasons */
export function errataNote(reasons) {
  const lines = reasons.map((reason) => el("p", {}, el("b", {}, "Erratum "), reason));
  return lines.length > 0 && el("div", { class: "explanation" }, ...lines);
}

/** @param {Ruling} ruling @param {boolean} [isReplaced] */
export function rulingLine({ reviewer, verdict, note, given_at_ms }, isReplaced = false) {
  return el(
    "li",
    { class: "cluster", "data-replaced": isReplaced },
    verdict === "undecided" ? el("i", {}, "Taken back") : verdictBadge(verdict),
    el("span", { class: "clipped" }, reviewer),
    el("span", { class: "muted" }, moment(given_at_ms), isReplaced && ", replaced"),
    note && el("span", { class: "verbatim" }, note),
  );
}
