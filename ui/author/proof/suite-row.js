// One row of the suite table.

import { el, withCode } from "../../lib/dom.js";
import { moment } from "../../lib/format.js";
import { attemptLink, draftLink, pageLink } from "../../lib/route.js";
import { button } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { openableRow, tag, VERDICTS } from "../../parts/pieces.js";

/** @import { BlindAttempt, StandingRow, TaskStanding } from "../../generated/api.js" */
/** @import { IconName } from "../../parts/icons.js" */

/** @type {[string, string][]} */
export const SUITE_COLUMNS = [
  ["Task", ""],
  ["Standing", "suite-standing"],
  ["Blind attempts", "suite-blind"],
  ["", "suite-tools"],
];

/** @type {Record<TaskStanding, {words: string, icon: IconName, verdict?: string}>} */
export const STANDINGS = {
  failing: { words: "Failing", icon: "fail", verdict: "fail" },
  unreadable: { words: "Unreadable", icon: "warning", verdict: "fail" },
  outdated: { words: "Needs a new proof", icon: "reload", verdict: "undecided" },
  draft: { words: "Draft", icon: "author" },
  proven: { words: "Proven", icon: "pass", verdict: "pass" },
  blind: { words: "Solved blind", icon: "human", verdict: "running" },
};
const MOST_ATTEMPTS_SHOWN = 3;

/**
 * @param {StandingRow} row
 * @param {{copy: () => unknown, attempt: (() => unknown) | null}} actions A task with no file is copied.
 */
export function suiteRow(row, { copy, attempt }) {
  const { id, intent, sites, standing, file, draft, problems, obstacle } = row;
  const href = draft ? draftLink(draft) : file && pageLink("author", { file });
  const words = intent || (standing === "unreadable" ? id : "No intent yet");
  const opener = href
    ? el("a", { class: "row-opener", href, title: file }, words)
    : el(
        "button",
        { type: "button", class: "row-opener", title: "Open a copy", onclick: copy },
        words,
      );
  const about = el(
    "div",
    { class: "row-note" },
    el("code", { class: "clipped" }, standing === "unreadable" ? file : id),
    sites.length > 1 && el("span", {}, sites.join(", ")),
    draft && file && tag("unsaved changes"),
  );
  const troubles = [...problems, ...(obstacle ? [`It could not be proven: ${obstacle}`] : [])];
  const tone = problems.length > 0 ? "fail" : "undecided";
  const trouble =
    troubles.length > 0 &&
    el(
      "p",
      { class: "suite-trouble verbatim", "data-verdict": tone },
      ...withCode(troubles.join("\n")),
    );
  const blind = attempt && button("Attempt it blind", attempt, { look: "quiet", icon: "hidden" });
  blind?.setAttribute("aria-label", `Attempt it blind: ${id}`);
  return openableRow(
    { "data-task": id, "data-standing": standing },
    el("td", {}, opener, about, trouble),
    standingCell(row),
    blindCell(row),
    el("td", { class: "figure" }, blind),
  );
}

/** @param {StandingRow} row */
function standingCell({ standing, proven, newly_failing, cause, proved_at_ms, authors }) {
  const { words, icon: name, verdict } = STANDINGS[standing];
  const title = authors.length > 0 && `Written or proved by ${authors.join(", ")}`;
  const attributes = { class: "badge", "data-verdict": verdict, title };
  const lines = [
    standing === "blind" && !proven && "Not proven.",
    cause,
    proven && proved_at_ms && `${standing === "blind" ? "Proven " : ""}${moment(proved_at_ms)}`,
  ];
  const why = lines.filter(Boolean).join(" ");
  return el(
    "td",
    {},
    el("span", attributes, icon(name), newly_failing ? "Newly failing" : words),
    why && el("p", { class: "bench-hint" }, ...withCode(why)),
  );
}

/** @param {StandingRow} row */
function blindCell({ id, blind, authors }) {
  if (blind.length === 0) return el("td", { class: "muted", title: "None yet" }, "–");
  const passed = blind.filter(({ verdict }) => verdict === "pass").length;
  const all = { class: "bench-hint", href: pageLink("history", { task: id, kind: "human" }) };
  return el(
    "td",
    {},
    ...blind.slice(-MOST_ATTEMPTS_SHOWN).reverse().map(attemptLine),
    blind.length > MOST_ATTEMPTS_SHOWN && el("a", all, `${passed} of ${blind.length} passed`),
    authors.length === 0 && el("p", { class: "bench-hint" }, "Its author is not known."),
  );
}

/** @param {BlindAttempt} attempt */
function attemptLine({ attempt, person, verdict, at_ms, is_repeat }) {
  const words = `${VERDICTS[verdict]}: ${person}`;
  const link = { class: "blind-attempt", href: attemptLink(attempt), "data-verdict": verdict };
  const again = {
    class: "tag",
    title: "They had attempted it before, and may have seen its checks.",
  };
  return el(
    "a",
    { ...link, title: `${words}, ${moment(at_ms)}. Open its replay.` },
    icon(verdict),
    el("span", { class: "clipped" }, words),
    is_repeat && el("span", again, "repeat"),
  );
}
