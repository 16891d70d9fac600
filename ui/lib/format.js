// Numbers, times and the model's words, as people read them.

/** @import { Ending, Mode, Rules } from "../generated/api.js" */

/** @type {Record<Ending, string>} */
export const ENDINGS = {
  answered: "Finished",
  infeasible: "Said it can't be done",
  abandoned: "Abandoned",
  step_limit: "Step limit",
  time_limit: "Time limit",
  repeat_limit: "Repeat limit",
  parse_failures: "Unreadable actions",
  page_hung: "Page hung",
  fault: "Fault",
  interrupted: "Interrupted",
};

/** @type {Record<Mode, string>} */
export const MODES = { practice: "Practice", measured: "Measured" };

/** The official ones first. @type {Record<Rules, string>} */
export const RULES = {
  webarena: "Official: WebArena rules",
  verified: "Official: Verified rules",
  fair: "Fair rules",
};

/** Such as `4:07` or `1:04:07`. @param {number} ms */
export function clock(ms) {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const two = (/** @type {number} */ part) => String(part % 60).padStart(2, "0");
  if (minutes < 60) return `${minutes}:${two(seconds)}`;
  return `${Math.floor(minutes / 60)}:${two(minutes)}:${two(seconds)}`;
}

/** Such as `85 ms`, `4.2 s` or `3 min 7 s`. @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = `${Math.floor(seconds / 60)} min`;
  return seconds % 60 === 0 ? minutes : `${minutes} ${seconds % 60} s`;
}

const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

/** Such as `312 MB` or `1.4 GB`. @param {number} count */
export function bytes(count) {
  const rounded = Number(count.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(rounded || 1) / 3), BYTE_UNITS.length - 1);
  const figure = rounded / 1000 ** power;
  return `${Number(figure.toFixed(figure < 100 ? 1 : 0))} ${BYTE_UNITS[power]}`;
}

/** Drops a terminal's colour and cursor codes from a program's output. @param {string} text */
export function withoutEscapes(text) {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for.
  return text.replace(/\u001b\[[0-9;?]*[A-Za-z]/g, "");
}

// The pages are in English, and a system locale of `C` would make Intl throw.
const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {number} epochMs */
export function moment(epochMs) {
  return MOMENT.format(epochMs);
}

/** @param {number} count @param {string} noun @param {string} [plural] */
export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** @param {string} source A suite's name, or where it was read from. */
export function suiteTitle(source) {
  if (source === "builtin") return "Built-in suite";
  if (source === "webarena") return "WebArena";
  if (source === "webarena-verified") return "WebArena-Verified";
  if (source === "webarena-verified-hard") return "WebArena-Verified, hard subset";
  return source.split(/[\\/]/).findLast(Boolean) ?? source;
}

/** @param {string} suite Its name. @param {string | null} seed */
export function suiteAndSeed(suite, seed) {
  return suiteTitle(suite) + (seed === null ? "" : `, seed ${seed}`);
}

/** @param {number} share From 0 to 1. @param {number} [decimals] */
export function percent(share, decimals = 0) {
  return `${(share * 100).toFixed(decimals)}%`;
}

/** Such as `75.0% (30.1% to 95.4%)`, with Wilson's 95% interval. @param {number} count @param {number} n */
export function rate(count, n) {
  const [z, share] = [1.959963984540054, count / n];
  const centre = share + (z * z) / (2 * n);
  const margin = z * Math.sqrt((share * (1 - share)) / n + (z * z) / (4 * n * n));
  const [low, high] = [centre - margin, centre + margin].map((bound) =>
    percent(Math.max(0, bound / (1 + (z * z) / n)), 1),
  );
  return `${percent(share, 1)} (${low} to ${high})`;
}

/** @param {number} amount */
export function dollars(amount) {
  return `$${amount.toFixed(amount < 1 ? 4 : 2)}`;
}

/** The server's messages begin in lower case, as a terminal's do. A path or a file's name stays. @param {string} message */
export function capitalised(message) {
  return message.replace(/^[a-z](?=[a-z']* )/, (letter) => letter.toUpperCase());
}
