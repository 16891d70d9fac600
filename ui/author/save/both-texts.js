import { el } from "../../lib/dom.js";

/** The draft's text beside the file's. Lines that the other lacks are marked. @param {string} mine @param {string} theirs */
export function bothTexts(mine, theirs) {
  const [ours, others] = [mine, theirs].map((text) => text.split(/\r?\n/));
  return el(
    "div",
    { class: "both-texts" },
    side("Your draft", ours, new Set(others)),
    side("The file", others, new Set(ours)),
  );
}

/** @param {string} title @param {string[]} lines @param {Set<string>} others */
function side(title, lines, others) {
  const shown = lines.map((line) => (others.has(line) ? `${line}\n` : el("mark", {}, `${line}\n`)));
  const text = el("pre", { class: "bench-code", tabindex: 0, "aria-label": title }, ...shown);
  return el("section", { class: "bench-group" }, el("h3", {}, title), text);
}
