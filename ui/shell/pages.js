// Every page, by its name in the route.

import { AttemptPage } from "../attempt/attempt-page.js";
import { HistoryPage } from "../history/history-page.js";
import { ProgressPage } from "../progress/progress-page.js";
import { PairPage } from "../replay/pair-page.js";
import { ReportPage } from "../report/report-page.js";
import { ReviewPage } from "../review/review-page.js";
import { HandoverPage } from "../session/handover-page.js";
import { SettingsPage } from "../settings/settings-page.js";
import { LoginPage } from "../sites/login-page.js";
import { SitesPage } from "../sites/sites-page.js";
import { StudiesPage } from "../studies/studies-page.js";
import { TasksPage } from "../tasks/tasks-page.js";

/** @import { Page } from "./page.js" */

/**
 * @param {Record<"stage" | "author" | "tour", Page>} known Those that the shell also talks to directly.
 * @returns {Map<string, Page>}
 */
export function allPages({ stage, author, tour }) {
  return new Map(
    Object.entries({
      tasks: new TasksPage(),
      stage,
      author,
      attempts: new AttemptPage(),
      history: new HistoryPage(),
      review: new ReviewPage(),
      studies: new StudiesPage(),
      session: new HandoverPage(),
      progress: new ProgressPage(),
      report: new ReportPage(),
      pair: new PairPage(),
      sites: new SitesPage(),
      login: new LoginPage(),
      settings: new SettingsPage(),
      tour,
    }),
  );
}
