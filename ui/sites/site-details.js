// What a site's row shows when it is unfolded.

import { el, syncList, withCode } from "../lib/dom.js";
import { bytes, duration } from "../lib/format.js";
import { icon } from "../parts/icons.js";
import { ownStateInWords, STATES } from "./site-words.js";

/** @import { ProofResult, ProofStep, SiteAccount, SiteCard, SiteSetup, Verdict } from "../generated/api.js" */

/** @type {Record<ProofResult, [Verdict, string]>} */
const RESULTS = {
  passed: ["pass", "Passed"],
  failed: ["fail", "Failed"],
  skipped: ["undecided", "Skipped"],
};

/**
 * Only facts that changed are drawn again.
 * @param {Element} list @param {SiteCard} card @param {SiteSetup} [setup]
 */
export function showFacts(list, card, setup) {
  const isOwn = setup?.runs_by_itself ?? false;
  const { name, site, address, attached, accounts, disk_bytes, state, copies } = card;
  /** @type {[term: string, value: string | SiteAccount[] | false][]} */
  const all = [
    ["Health", !card.job && !isOwn && STATES[state].health],
    ["State", setup !== undefined && isOwn && ownStateInWords(card, setup)],
    ["Address", `\`${(isOwn && attached) || address}\``],
    ["Pack", `\`${setup?.path ?? name}\``],
    ["Name in tasks", site !== name && `\`${site}\``],
    ["Disk needed", disk_bytes > 0 && bytes(disk_bytes)],
    ["Last wait for a copy", copies.last_wait_ms !== null && duration(copies.last_wait_ms)],
    ["Attached", attached !== null && !isOwn && `Tasks use \`${attached}\` in its place.`],
    ["Accounts", accounts.length > 0 && accounts],
  ];
  syncList(
    list,
    all.filter(([, value]) => value),
    ([term]) => term,
    ([term, value]) => {
      const content = Array.isArray(value) ? value.map(accountLine) : withCode(value || "");
      return el("div", {}, el("dt", {}, term), el("dd", {}, ...content));
    },
  );
}

/** @param {SiteAccount} account */
function accountLine({ name, password }) {
  const secret =
    password === null
      ? el("span", { class: "muted" }, "password from the environment")
      : el("code", { class: "muted", title: "Password" }, password);
  return el("span", { class: "site-account" }, el("code", {}, name), " ", secret);
}

/** @param {Element} list @param {ProofStep[]} proof */
export function showProof(list, proof) {
  syncList(
    list,
    proof,
    (_, index) => index,
    ({ step, result, detail, seconds }) => {
      const [verdict, word] = RESULTS[result];
      return el(
        "li",
        { "data-verdict": verdict },
        el("b", {}, icon(verdict), word),
        el("span", {}, step),
        el("span", { class: "figure muted" }, duration(Math.round(seconds * 1000))),
        el("span", { class: "verbatim muted" }, ...withCode(detail)),
      );
    },
  );
}
