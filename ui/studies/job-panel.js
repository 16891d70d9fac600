import { studiesApi } from "../lib/api/studies.js";
import { el, fill, setText, syncList, withCode } from "../lib/dom.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { caution, note } from "./pieces.js";

/** @import { Rehearsal, StudyJob } from "../generated/api.js" */

/** How far a check or a run has come, and then what came of it. */
export class JobPanel extends HTMLElement {
  #bar = el("progress", { "aria-label": "Progress" });
  #count = el("span", { class: "figure muted" });
  #stop = button("Stop", () => studiesApi.stopJob(), { look: "quiet", icon: "close" });
  #running = el(
    "div",
    { class: "cluster" },
    el("span", { class: "spinner" }),
    this.#bar,
    this.#count,
    this.#stop,
  );
  #outcome = el("div", { role: "status" });

  connectedCallback() {
    fill(this, this.#running, this.#outcome);
  }

  /** @param {StudyJob | undefined} job */
  set job(job) {
    this.hidden = !job;
    this.#running.hidden = !job?.running;
    this.#bar.value = job ? job.done / job.total : 0;
    setText(this.#count, job ? `${job.done} of ${job.total} tasks` : "");
    syncList(this.#outcome, job && !job.running ? [job] : [], ({ kind }) => kind, outcome);
  }
}
customElements.define("ty-study-job", JobPanel);

/** @param {StudyJob} job */
function outcome({ problem, rehearsal, run }) {
  const link = run && el("a", { href: `#/history?run=${run}` }, "See the run's attempts");
  const parts = [problem && caution(problem), ...(rehearsal ? findings(rehearsal) : []), link];
  return el("div", { class: "study-outcome" }, ...parts);
}

/** @param {Rehearsal} rehearsal */
function findings({ ok, tasks, summary, problems, warnings }) {
  const verdict = ok ? "pass" : "fail";
  const broken = tasks.filter((task) => !task.ok);
  const items = broken.map(({ id, problems: own }) =>
    el("li", {}, el("code", {}, id), " ", ...withCode(own.join("; "))),
  );
  return [
    el(
      "span",
      { class: "badge", "data-verdict": verdict },
      icon(verdict),
      ok ? "Ready" : "Not ready",
    ),
    ...summary.map(note),
    ...[...problems, ...warnings].map(caution),
    broken.length > 0 && el("ul", { class: "study-broken" }, ...items),
    broken.length > 0 && note("Mend their sites, or edit the study so that it never draws them."),
  ];
}
