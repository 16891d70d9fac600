// Choices that belong to this browser. They are cookies, because storage is kept by port and the
// server's port changes from one start to the next.

/** @import { Mode, SuitePlace } from "../generated/api.js" */

const YEAR_SECONDS = 365 * 24 * 3600;

export const THEMES = { system: "System", light: "Light", dark: "Dark" };

export function chosenTheme() {
  const theme = recall("theme");
  return Object.hasOwn(THEMES, theme) ? theme : "system";
}

/** @param {string} theme */
export function chooseTheme(theme) {
  remember("theme", theme);
  document.documentElement.dataset.theme = theme;
}

/** @returns {Mode} */
export function chosenMode() {
  return recall("mode") === "measured" ? "measured" : "practice";
}

/** @param {string} mode */
export function chooseMode(mode) {
  remember("mode", mode);
}

/** @param {string} person The name in the settings, which serves until another is chosen. */
export function chosenReviewer(person) {
  return recall("reviewer") || person;
}

/** @param {string} name Empty for the person in the settings. */
export function chooseReviewer(name) {
  remember("reviewer", name);
}

/** The suite table's. @returns {SuitePlace} */
export function chosenShownSuite() {
  return { source: recall("suite"), seed: recall("seed") };
}

/** @param {SuitePlace} place */
export function chooseShownSuite({ source, seed }) {
  remember("suite", source);
  remember("seed", seed);
}

/** Holds this visit's choices where cookies cannot be set. @type {Map<string, string>} */
const chosen = new Map();

/** @param {string} name */
function recall(name) {
  const stored = document.cookie.match(new RegExp(`(?:^|; )tiltyard_${name}=([^;]*)`));
  return chosen.get(name) ?? new URLSearchParams(`value=${stored?.[1] ?? ""}`).get("value") ?? "";
}

/** @param {string} name @param {string} value */
function remember(name, value) {
  chosen.set(name, value);
  const pair = new URLSearchParams({ [`tiltyard_${name}`]: value });
  // biome-ignore lint/suspicious/noDocumentCookie: WebKitGTK has no Cookie Store on plain HTTP.
  document.cookie = `${pair}; max-age=${YEAR_SECONDS}; path=/; samesite=strict`;
}
