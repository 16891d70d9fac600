import { api } from "../lib/api.js";
import { chosenReviewer } from "../lib/choices.js";
import { el, fill, setText } from "../lib/dom.js";
import { counted, moment, RULES } from "../lib/format.js";
import { button, noteInput } from "../parts/controls.js";
import { errataNote, judgeLabel, judgeVotes, rulesTitle, rulingLine } from "../parts/opinions.js";
import { verdictBadge } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { StoredVerdict, Verdict, VerdictRecord, VerdictSource } from "../generated/api.js" */

/** @type {Record<VerdictSource, string>} */
const SOURCES = { ending: "as it ended", assessment: "just after it ended", rescoring: "rescored" };

/** An attempt's verdict under each set of rules, side by side, and reviewers' rulings on it. */
export class VerdictRecordCard extends HTMLElement {
  /** The reviewer, unless the Review page has been given another name. */
  person = "";
  #attempt = "";
  #drawn = "";
  #automatic = el("div", { class: "automatic" });
  #ruled = el("span", { class: "muted" });
  #rulings = el("ul", { class: "rulings" });
  #note = noteInput();
  #as = el("span", { class: "muted clipped" });
  #takeBack = button("Take back", () => this.#rule("undecided"), { look: "quiet" });
  #problem = new ProblemNote();

  connectedCallback() {
    const fail = button("Fail", () => this.#rule("fail"), { icon: "fail" });
    const pass = button("Pass", () => this.#rule("pass"), { icon: "pass" });
    const controls = el("div", { class: "cluster" }, fail, pass, this.#as, this.#takeBack);
    const head = el("h2", {}, "Reviewers ", this.#ruled);
    const reviewers = el("div", {}, head, this.#rulings, this.#note, controls, this.#problem);
    this.classList.add("card", "opinions");
    fill(this, this.#automatic, reviewers);
  }

  /** @param {string} attempt @param {VerdictRecord} record */
  show(attempt, record) {
    const { verdicts, rulings, ruled, can_rule } = record;
    const reviewer = chosenReviewer(this.person);
    if (attempt !== this.#attempt) {
      this.#note.value = "";
      this.#problem.clear();
    }
    this.#attempt = attempt;
    this.hidden = !can_rule;
    setText(this.#as, `as ${reviewer}`);
    const own = rulings.findLast((ruling) => ruling.reviewer === reviewer);
    this.#takeBack.hidden = !own || own.verdict === "undecided";
    const drawn = JSON.stringify(record);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;

    const byRules = Object.keys(RULES).map((rules) =>
      verdicts.filter(({ scored }) => scored.score.rules === rules),
    );
    fill(this.#automatic, ...byRules.map(underRules));
    setText(this.#ruled, ruled === "undecided" ? "differ" : "");
    const lines = rulings.map((ruling, at) => {
      const isReplaced = rulings.slice(at + 1).some((later) => later.reviewer === ruling.reviewer);
      return rulingLine(ruling, isReplaced);
    });
    fill(this.#rulings, ...lines.reverse());
  }

  /** @param {Verdict} verdict */
  #rule(verdict) {
    const attempt = this.#attempt;
    const ruling = { reviewer: chosenReviewer(this.person), verdict, note: this.#note.value };
    const save = async () => {
      const record = await api.ruleOnAttempt(attempt, ruling);
      if (attempt !== this.#attempt) return;
      this.#note.value = "";
      this.show(attempt, record);
    };
    this.#problem.guard(save, () => this.#rule(verdict));
  }
}
customElements.define("ty-verdict-record", VerdictRecordCard);

/** @param {StoredVerdict[]} verdicts Those under one set of rules, oldest first. */
function underRules(verdicts) {
  const [standing, ...earlier] = [...verdicts].reverse();
  if (!standing) return null;
  const { score, basis } = standing.scored;
  const unmet = score.checks.filter(({ verdict, note }) => verdict !== "pass" && note);
  const summary = el("summary", {}, counted(earlier.length, "earlier verdict"));
  return el(
    "section",
    { "aria-label": RULES[score.rules] },
    rulesTitle(score.rules),
    verdictLine(standing),
    ...unmet.map(({ label, note }) => el("p", { class: "verbatim" }, `${label}: ${note}`)),
    judgeVotes(basis.judge, basis.judgements),
    errataNote(basis.errata),
    earlier.length > 0 && el("details", {}, summary, ...earlier.map(earlierVerdict)),
  );
}

/** @param {StoredVerdict} verdict */
function verdictLine({ source, given_at_ms, scored }) {
  const when = el("span", { class: "muted" }, `${moment(given_at_ms)}, ${SOURCES[source]}`);
  return el("p", { class: "cluster" }, verdictBadge(scored.score.verdict), when);
}

/** @param {StoredVerdict} verdict */
function earlierVerdict(verdict) {
  const { score, basis } = verdict.scored;
  const by = basis.judge && el("p", {}, "Judged by ", judgeLabel(basis.judge));
  return el("div", {}, verdictLine(verdict), score.cause && el("p", {}, score.cause), by);
}
