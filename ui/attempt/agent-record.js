// What an attempt's agent was, and who helped it.

import { el } from "../lib/dom.js";
import { icon } from "../parts/icons.js";

/** @import { AgentRecord, Handoff, HandoffKind, WayIn } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

export const ASSISTED = "A person stepped in, so this attempt is in no unassisted rate.";
export const INFERRED = "Worked out from page events. The agent drove the browser itself.";

/** @type {Record<WayIn, string>} */
const WAYS_IN = {
  scripted: "A script, with no model",
  reference: "The reference agent",
  http: "Joined over the HTTP API",
  python: "Joined through the Python package",
  mcp: "Joined over MCP",
  cdp: "Drove the browser over CDP",
  command: "A program that the run started",
};

/** @type {Record<HandoffKind, string>} */
const HANDOFFS = {
  paused: "A person paused the agent",
  resumed: "A person let it go on",
  took_over: "A person took over",
  handed_back: "A person handed back",
  asked_for_help: "The agent asked for help",
};

/** @param {AgentRecord} agent @returns {[string, Child][]} */
export function profileFacts({ profile }) {
  const settings = profile?.settings.map(([name, value]) => el("div", {}, `${name}: ${value}`));
  return [["Agent", profile && el("div", {}, WAYS_IN[profile.way], ...(settings ?? []))]];
}

/** @param {Handoff} handoff */
export function handoffLine({ kind, text }) {
  const words = HANDOFFS[kind] + (text ? `: “${text}”` : "");
  const who = icon(kind === "asked_for_help" ? "agent" : "human");
  return el("span", { class: "step-note handoff" }, who, words);
}

export function assistedTag() {
  return el("span", { class: "tag caution", title: ASSISTED }, "assisted");
}
