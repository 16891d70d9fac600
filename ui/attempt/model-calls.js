// The model calls that led to a step, each of which unfolds to its prompt and its reply.

import { replayApi } from "../lib/api/replay.js";
import { el } from "../lib/dom.js";
import { counted, dollars, duration } from "../lib/format.js";
import { emptyState } from "../parts/pieces.js";

/** @import { ModelCall, PromptMessage } from "../generated/api.js" */

/** @param {string} attempt @param {number} step */
export async function callList(attempt, step) {
  const calls = await replayApi.calls(attempt, step);
  if (calls.length === 0) return emptyState("agent", "No model calls", "None led to this step.");
  return el("div", {}, ...calls.map((call, at) => callRow(call, at === calls.length - 1)));
}

/** @param {ModelCall} call @param {boolean} open */
function callRow(call, open) {
  const { purpose, messages, reply, error, input_tokens, output_tokens, cost, took_ms } = call;
  const figures = [
    input_tokens !== null && `${counted(input_tokens, "token")} in`,
    output_tokens !== null && `${output_tokens.toLocaleString("en")} out`,
    cost !== null && dollars(cost),
    duration(took_ms),
  ];
  const summary = el(
    "summary",
    {},
    el("code", { class: error ? "step-error" : "" }, purpose || "call"),
    el("span", { class: "step-time" }, figures.filter(Boolean).join(" · ")),
  );
  const parts = el(
    "div",
    { class: "call-parts" },
    ...messages.map(promptPart),
    reply !== null && el("pre", { class: "verbatim call-reply", "aria-label": "Reply" }, reply),
    error && el("p", { class: "step-error" }, error),
  );
  return el("details", { class: "model-call", open }, summary, parts);
}

/** @param {PromptMessage} message */
function promptPart({ role, text, images }) {
  const sizes = [counted(text.length, "character"), images > 0 && counted(images, "screenshot")];
  const title = `Prompt, ${role}: ${sizes.filter(Boolean).join(" and ")}`;
  const summary = el("summary", { class: "muted" }, title);
  return el("details", {}, summary, el("pre", { class: "verbatim" }, text));
}
