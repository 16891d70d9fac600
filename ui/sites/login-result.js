// What a recorded login came to.

import { el, withCode } from "../lib/dom.js";
import { siteLink } from "../lib/route.js";
import { copyButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";

/** @import { LoginOutcome } from "../generated/api.js" */

/** @param {string} name The pack's. @param {LoginOutcome} outcome One that was saved. */
export function savedLogin(name, { account, variable, path, problem, toml }) {
  const verdict = problem ? "fail" : "pass";
  const title = problem ? "The login is saved, but it does not work yet" : "The login works";
  const tried = problem ?? `It was tried afresh as \`${account}\`, with no cookies.`;
  const keep = `The password is stored nowhere. It works until Tiltyard ends; after that, set this variable to it before you start Tiltyard, or enter it in the site's details.`;
  return el(
    "section",
    { class: "card stack login-saved", "data-verdict": verdict },
    el("h1", { tabindex: -1 }, icon(verdict), title),
    el("p", {}, ...withCode(tried)),
    el("p", {}, keep),
    el(
      "div",
      { class: "cluster" },
      el("code", {}, variable),
      copyButton("Copy", () => variable),
    ),
    el("p", { class: "muted" }, "Written to ", el("code", {}, path)),
    el("pre", {}, toml),
    el(
      "div",
      { class: "cluster" },
      el("a", { class: "button primary", href: "#/author" }, "Write a task"),
      el("a", { class: "button", href: siteLink(name) }, "Back to the site"),
    ),
  );
}
