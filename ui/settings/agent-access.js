import { api } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { copyButton } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";

/** What an outside agent needs to attempt a task. */
export class AgentAccessNote extends HTMLElement {
  #problem = new ProblemNote();
  #details = el("div", { class: "stack" });

  connectedCallback() {
    fill(this, this.#problem, this.#details);
  }

  /** @param {boolean} canWatch There is a window to watch the agent in. @returns {Promise<void>} */
  load(canWatch) {
    const read = async () => {
      const [{ url, token }, tasks] = await Promise.all([api.agentAccess(), api.tasks()]);
      const task = tasks.find(({ missing_sites }) => missing_sites.length === 0)?.id ?? "ID";
      const example = (/** @type {string} */ bearer) =>
        [
          `curl ${new URL("/v1/attempts", url)}`,
          `-H ${quoted(`Authorization: Bearer ${bearer}`)}`,
          `-H ${quoted("Content-Type: application/json")}`,
          `-d ${quoted(JSON.stringify(canWatch ? { task, watch: true } : { task }))}`,
        ].join(" \\\n  ");
      // The screen may be shared, so the token is whole only in what is copied.
      const masked = `${token.slice(0, 4)}••••••••••••`;
      fill(
        this.#details,
        copyable("Address", url),
        copyable("Token", masked, token),
        copyable("Start an attempt", example(masked), example(token)),
      );
    };
    return this.#problem.guard(read, () => this.load(canWatch));
  }
}
customElements.define("ty-agent-access-note", AgentAccessNote);

/** @param {string} label @param {string} shown @param {string} [copied] */
export function copyable(label, shown, copied = shown) {
  const copy = copyButton("Copy", () => copied);
  const box = el("div", { class: "copyable" }, el("pre", {}, shown), copy);
  return el(
    "div",
    { class: "field", role: "group", "aria-label": label },
    el("span", {}, label),
    box,
  );
}

/** As one word for a POSIX shell. @param {string} text */
function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
