// Line icons on a 16 px grid, each one path.

const RING = "M14.25 8a6.25 6.25 0 1 1-12.5 0 6.25 6.25 0 0 1 12.5 0z";
const EYE = "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8z";

const PATHS = {
  agent:
    "M4 5.5h8A1.5 1.5 0 0 1 13.5 7v5a1.5 1.5 0 0 1-1.5 1.5H4A1.5 1.5 0 0 1 2.5 12V7A1.5 1.5 0 0 1 4 5.5zM8 5.5v-3M6 9v1M10 9v1",
  author: "m2.5 13.5.7-3L11 2.7a1.6 1.6 0 0 1 2.3 2.3l-7.8 7.8zM9.8 3.9l2.3 2.3",
  back: "M13 8H3M7 4 3 8l4 4",
  close: "m4 4 8 8M12 4l-8 8",
  copy: "M6 5.5h7.5v8H6zM3 10.5v-8h7.5",
  down: "m4 6 4 4 4-4",
  download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  fail: `${RING}M5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2`,
  file: "M3.5 2h5.5l3.5 3.5V14h-9zM9 2v3.5h3.5",
  forward: "M3 8h10M9 4l4 4-4 4",
  globe: `${RING}M2 8h12M8 2c-3 3.5-3 8.5 0 12 3-3.5 3-8.5 0-12z`,
  help: `${RING}M6.2 6.4a1.85 1.85 0 1 1 2.6 1.7c-.5.25-.8.5-.8 1M8 11.2v.05`,
  hidden: `${EYE}M2.5 13.5l11-11`,
  history: `${RING}M8 4.5V8l2.3 1.5`,
  human:
    "M10.6 5a2.6 2.6 0 1 1-5.2 0 2.6 2.6 0 0 1 5.2 0zM3 13.7c.4-2.4 2.3-3.7 5-3.7s4.6 1.3 5 3.7",
  pass: `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3.2v9.6L12.5 8z",
  plus: "M8 3v10M3 8h10",
  record: `${RING}M9.5 8a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0zM8 7.6v.8`,
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  reload: "M13 9.2A5.1 5.1 0 1 1 12.4 5.2M13 2.3v3.4H9.6",
  remove: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  report: "M2.5 13.5h11M4.5 11V8M8 11V3M11.5 11V6",
  review:
    "M8 2.3v11.2M5 13.5h6M3.5 4.3h9M3.5 4.3 1.5 9a2.1 2.1 0 0 0 4 0zM12.5 4.3l-2 4.7a2.1 2.1 0 0 0 4 0z",
  running: `${RING}M6.8 5.8v4.4L10.3 8z`,
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zM10.4 10.4l3.4 3.4",
  settings: "M2 4.5h7M12.5 4.5H14M2 11.5h1.5M7 11.5h7M9 2.8h3.5v3.4H9zM3.5 9.8H7v3.4H3.5z",
  sites: "M2.5 2.8h11v4.4h-11zM2.5 8.8h11v4.4h-11zM5 5h.05M5 11h.05",
  step: "M3.5 3.5v9L10 8zM12.5 3.5v9",
  stop: "M4 4h8v8H4z",
  tasks: "m2 4.3 1.3 1.3 2.2-2.5M8 4.5h6M2 10.8l1.3 1.3 2.2-2.5M8 11h6",
  tick: "m3.5 8.4 3 3 6-6.6",
  undecided: `${RING}M5.5 8h5`,
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  up: "m4 10 4-4 4 4",
  warning: "M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.4v.05",
  watch: `${EYE}M9.8 8a1.8 1.8 0 1 1-3.6 0 1.8 1.8 0 0 1 3.6 0z`,
  studies:
    "M8.25 5a2.25 2.25 0 1 1-4.5 0 2.25 2.25 0 0 1 4.5 0zM1.5 13.5a4.5 4 0 0 1 9 0M10.5 2.9a2.25 2.25 0 0 1 0 4.2M12 9.9a4.3 4 0 0 1 2.5 3.6",
};

/** @typedef {keyof typeof PATHS} IconName */

const SVG = "http://www.w3.org/2000/svg";

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
