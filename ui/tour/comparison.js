// The tour's attempts side by side, and the ways on.

import { el } from "../lib/dom.js";
import { counted, duration } from "../lib/format.js";
import { request } from "../lib/requests.js";
import { attemptLink, pairLink } from "../lib/route.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { actorLabel, verdictBadge } from "../parts/pieces.js";
import { actions, card, heading, lastPage } from "./stop-views.js";
import { decided, STOPS, stopLink } from "./stops.js";

/** @import { AttemptReport, TourTask } from "../generated/api.js" */
/** @import { IconName } from "../parts/icons.js" */
/** @import { Stop } from "./stops.js" */
/** @import { Reports } from "./tour-page.js" */

/** @param {Element} page @param {TourTask} task @param {Reports} reports */
export function comparison(page, task, reports) {
  const entries = STOPS.map((stop) => {
    const report = decided(reports[stop.id]);
    return { stop, report, helped: report?.marks.assisted ?? stop.id === "take_over" };
  });
  /** @type {(title: string, helped: boolean) => HTMLElement | false} */
  const group = (title, helped) => {
    const own = entries.filter((entry) => entry.helped === helped);
    const columns = el("div", {}, ...own.map(({ stop, report }) => column(stop, report)));
    const section = el(
      "section",
      { "data-assisted": helped },
      el("h2", { class: "caption" }, title),
      columns,
    );
    section.style.setProperty("--columns", String(own.length));
    return own.length > 0 && section;
  };
  return card(
    heading("One task, side by side", task.intent),
    el(
      "div",
      { class: "tour-groups" },
      group("On their own", false),
      group("Assisted: counted apart", true),
    ),
    el(
      "div",
      { class: "tour-ways" },
      way("history", replayLink(reports), "Replay", "Line two attempts up, step by step."),
      way("studies", "#/studies", "Studies", "Measure people on the same tasks."),
      way("agent", "#/settings/model", "Agents", "Connect a model or your own."),
    ),
    actions(
      button("Finish the tour", () => request(page, "tour", "leave"), { look: "primary" }),
      button("Start again", () => request(page, "tour", "restart"), { look: "quiet" }),
    ),
  );
}

/** @param {Stop} stop @param {AttemptReport} [report] */
function column(stop, report) {
  if (!report) {
    const words = [el("strong", {}, stop.name), el("span", { class: "muted" }, "Not taken yet")];
    return el(
      "a",
      { class: "tour-column", "data-skipped": true, href: stopLink(stop.id) },
      ...words,
    );
  }
  const { id, actor, verdict, steps, elapsed_ms } = report.summary;
  const checks = report.score?.checks ?? [];
  const met = checks.filter((check) => check.verdict === "pass").length;
  return el(
    "a",
    { class: "tour-column", href: attemptLink(id), title: "See the replay" },
    lastPage(report),
    actorLabel(actor),
    el("div", { class: "cluster" }, verdictBadge(verdict), `${met} of ${checks.length} met`),
    el("span", { class: "muted" }, `${counted(steps, "step")} in ${duration(elapsed_ms)}`),
  );
}

/** The first two attempts that there are. @param {Reports} reports */
function replayLink(reports) {
  const [a, b] = STOPS.flatMap(({ id }) => decided(reports[id])?.summary.id ?? []);
  if (a && b) return pairLink(a, b);
  return a ? attemptLink(a) : "#/history";
}

/** @param {IconName} name @param {string} href @param {string} title @param {string} text */
function way(name, href, title, text) {
  return el(
    "a",
    { href },
    icon(name),
    el("strong", {}, title),
    el("span", { class: "muted" }, text),
  );
}
