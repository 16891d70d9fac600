import { el } from "../lib/dom.js";
import { modal } from "../parts/pieces.js";

/** @type {Record<string, Record<string, string>>} */
const KEYS = {
  "Outside the site": {
    "Find a command": "Ctrl K",
    "Show these keys": "?",
    "Close or cancel": "Esc",
  },
  "Lists and steps": { Search: "/", Move: "↑ ↓", "Start or open": "Enter" },
  Replay: {
    "Previous and next step": "← →",
    "Next check change, error or note": "J",
    "Show the tree": "T",
    "Show the requests": "R",
    "Show the model calls": "M",
    "Give or take back a tag": "1–9",
    "Write a note": "N",
    "On the step or the whole attempt": "W",
    "Compare with another attempt": "C",
    "Swap the sides": "S",
  },
  Review: {
    Pass: "P",
    Fail: "F",
    Skip: "S",
    "Write a note": "N",
    "Undo the last ruling": "U",
    "Previous and next case": "← →",
    "Cases or agreement": "A",
  },
  Author: {
    "New task, from the list": "N",
    "Go to a step, or the TOML": "Alt 1–7",
    "The next thing to do": "Ctrl Enter",
    Undo: "Ctrl Z",
    Redo: "Ctrl Y",
    Save: "Ctrl S",
  },
  Sites: { "Unfold or fold": "Enter", "Show the logs": "L" },
  "On stage": {
    "Address bar": "Ctrl L",
    "Find in page": "Ctrl F",
    "New tab": "Ctrl T",
    "Close tab": "Ctrl W",
    "Next tab": "Ctrl Tab",
    "Back and forward": "Alt ← →",
    Reload: "F5",
    "Finish, from the answer box": "Ctrl Enter",
  },
  "Watching an agent": {
    "Pause or resume": "P",
    "Take one step": "S",
    "Take over, or go to the hand-back note": "Ctrl H",
  },
};

/** @param {string} group */
export function keyList(group) {
  const rows = Object.entries(KEYS[group]).flatMap(([what, chord]) => [
    el("dt", {}, what),
    el("dd", {}, ...chord.split(" ").map((key) => el("kbd", {}, key))),
  ]);
  return el("dl", {}, ...rows);
}

export function keysDialog() {
  const groups = Object.keys(KEYS).map((title) =>
    el("section", {}, el("h3", {}, title), keyList(title)),
  );
  return modal("Keyboard shortcuts", el("div", { class: "key-groups" }, ...groups));
}
