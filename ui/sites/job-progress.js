import { el, fill, setText } from "../lib/dom.js";
import { bytes, withoutEscapes } from "../lib/format.js";
import { request } from "../lib/requests.js";
import { button } from "../parts/controls.js";

/** @import { SiteJob } from "../generated/api.js" */

/** How far a site's job has come. */
export class JobProgress extends HTMLElement {
  #stage = el("span", { class: "job-stage clipped", role: "status" });
  #bar = el("progress", { "aria-label": "Progress" });
  #bytes = el("span", { class: "figure muted" });
  #line = el("code", { class: "clipped muted" });
  #cancel = button("Cancel", () => request(this, "cancel", null), { look: "quiet", icon: "close" });

  connectedCallback() {
    const spinner = el("span", { class: "spinner" });
    fill(this, spinner, this.#stage, this.#bar, this.#bytes, this.#line, this.#cancel);
  }

  /** @param {SiteJob | null} job */
  set job(job) {
    this.hidden = !job;
    if (!job) return;
    const { stage, detail, bytes_done: done, bytes_total: total } = job;
    const line = withoutEscapes(detail ?? "");
    setText(this.#stage, stage.charAt(0).toUpperCase() + stage.slice(1));
    setText(this.#line, line);
    this.#line.title = line;
    this.#bytes.hidden = done === null;
    setText(this.#bytes, bytes(done ?? 0) + (total ? ` of ${bytes(total)}` : ""));
    this.#bar.hidden = !total;
    this.#bar.value = total ? (done ?? 0) / total : 0;
  }
}
customElements.define("ty-job-progress", JobProgress);
