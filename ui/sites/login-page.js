import { RefusedList } from "../author/hosts/refused-list.js";
import { sitesApi } from "../lib/api/sites.js";
import { el, fill, setText, syncList, withCode } from "../lib/dom.js";
import { oneAtATime } from "../lib/pace.js";
import { siteLink } from "../lib/route.js";
import { focusUi } from "../lib/window.js";
import { button } from "../parts/controls.js";
import { loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Page } from "../shell/page.js";
import { LoginFrame } from "./login-frame.js";
import { savedLogin } from "./login-result.js";

/** @import { LoginRecording, SiteSetup } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */

const HOW =
  "Log in to the site as you usually do. Then open a page that only the account sees, such as its profile. The password is stored nowhere.";

/** `#/login/NAME` records the login of that pack's site, for as long as it shows. */
export class LoginPage extends Page {
  #name = "";
  /** @type {SiteSetup | undefined} */
  #setup;
  /** Aborted when the page is left or the recording begins again. */
  #visit = new AbortController();
  #isRecording = false;
  #frame = new LoginFrame();
  #title = el("h1");
  #about = el("p", { class: "muted" });
  #steps = el("ol", { class: "login-steps", "aria-label": "Recorded steps" });
  #refused = new RefusedList(() => this.#begin());
  #waiting = el("div");
  #problem = new ProblemNote();
  #finish = button("I am logged in", () => this.#finishLogin(false), { look: "primary" });
  #again = button("Start again", () => this.#begin());
  #cancel = el("a", { class: "button quiet" }, "Cancel");
  #working = el("div", { class: "login-layout" });
  #result = el("div", { class: "login-result", hidden: true });

  connectedCallback() {
    const told = [this.#title, el("p", {}, HOW), this.#about, this.#steps, this.#refused];
    const actions = el("div", { class: "cluster" }, this.#finish, this.#again, this.#cancel);
    const below = el("footer", {}, this.#problem, this.#waiting, actions);
    const panel = el("aside", { class: "card" }, el("div", { class: "stack" }, ...told), below);
    fill(this.#working, this.#frame, panel);
    fill(this, this.#working, this.#result);
  }

  /** @param {Route} route */
  enter({ id }) {
    this.#name = decodeURIComponent(id);
    this.#cancel.href = siteLink(this.#name);
    setText(this.#title, "Record the login");
    this.#about.hidden = true;
    this.#begin();
  }

  leave() {
    this.#visit.abort();
    if (this.#isRecording) sitesApi.endLogin().catch(() => {});
    this.#show(null);
    focusUi();
  }

  sitesChanged() {
    this.#read();
  }

  #read = oneAtATime(async () => {
    const { signal } = this.#visit;
    if (!this.#isRecording) return;
    const recording = await sitesApi.login().catch(() => undefined);
    if (!signal.aborted && this.#isRecording && recording !== undefined) this.#show(recording);
  });

  async #begin() {
    this.#visit.abort();
    this.#visit = new AbortController();
    const { signal } = this.#visit;
    this.#show(null);
    this.#working.hidden = false;
    this.#result.hidden = true;
    await this.#during("Opening the site. Its first start can take minutes…", async () => {
      this.#setup = (await sitesApi.setups()).find(({ name }) => name === this.#name);
      if (this.#setup) this.#introduce(this.#setup);
      const recording = await sitesApi.beginLogin(this.#name, signal);
      if (!signal.aborted) this.#show(recording);
      this.#read();
    });
  }

  /** @param {SiteSetup} setup */
  #introduce({ name, title, path, has_login, runs_by_itself }) {
    const sentences = [
      !runs_by_itself && "Use an account that is there when an attempt starts.",
      has_login && "This replaces its `[login]`, and keeps its other accounts.",
      !path && `It ships with Tiltyard, so this makes your own \`${name}.toml\`, which extends it.`,
    ];
    this.#about.hidden = !sentences.some(Boolean);
    setText(this.#title, `Log in to ${title}`);
    fill(this.#about, ...withCode(sentences.filter(Boolean).join(" ")));
  }

  /** @param {LoginRecording | null} recording */
  #show(recording) {
    this.#isRecording = recording !== null;
    this.#frame.recording = recording;
    this.#finish.ariaDisabled = String(!recording || this.#waiting.hasChildNodes());
    syncList(
      this.#steps,
      recording?.steps ?? [],
      (_, index) => index,
      (step) => el("li", {}, ...withCode(step)),
    );
    const packs = this.#setup ? [this.#setup] : [];
    this.#refused.show(recording?.refused_hosts ?? [], packs, "The recording then starts again.");
  }

  /** @param {boolean} despiteFailure */
  async #finishLogin(despiteFailure) {
    if (this.#finish.ariaDisabled === "true") return;
    const { signal } = this.#visit;
    await this.#during("Trying the login afresh…", async () => {
      const how = { extend: this.#setup?.path === null, despite_failure: despiteFailure };
      const outcome = await sitesApi.finishLogin(how);
      if (signal.aborted) return;
      if (outcome.path === null) {
        const anyway = button("Save it anyway", () => this.#finishLogin(true), { look: "quiet" });
        const problem = `The login did not work when it was tried afresh, so it is not saved: ${outcome.problem}`;
        return this.#problem.show(problem, undefined, anyway);
      }
      this.#show(null);
      fill(this.#result, savedLogin(this.#name, outcome));
      this.#working.hidden = true;
      this.#result.hidden = false;
      await focusUi();
      this.#result.querySelector("h1")?.focus();
    });
  }

  /** @param {string} words @param {() => Promise<unknown>} work */
  async #during(words, work) {
    const { signal } = this.#visit;
    this.#problem.clear();
    fill(this.#waiting, loading(words));
    this.#finish.ariaDisabled = "true";
    await work().catch((error) => signal.aborted || this.#problem.show(error));
    if (signal.aborted) return;
    fill(this.#waiting);
    this.#finish.ariaDisabled = String(!this.#isRecording);
  }
}
customElements.define("ty-login-page", LoginPage);
