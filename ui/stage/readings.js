// What JSON a typed value can stand for.

/** @typedef {{kind: string, value: unknown}} Reading */

const NUMBER = /^-?\d+(\.\d+)?$/;

/**
 * The likeliest first. Text is always among them.
 * @param {string} typed @returns {Reading[]}
 */
export function readingsOf(typed) {
  const text = typed.trim();
  const asText = { kind: "text", value: text };
  if (text === "" || /^null$/i.test(text)) return [{ kind: "nothing", value: null }, asText];
  if (/^(true|false)$/i.test(text)) {
    return [{ kind: "yes/no", value: /^t/i.test(text) }, asText];
  }
  if (NUMBER.test(text)) {
    const asNumber = { kind: "number", value: Number(text) };
    // The zeros of order 000180 or of version 1.10 may matter, and a number would lose them.
    return String(asNumber.value) === text ? [asNumber, asText] : [asText, asNumber];
  }
  const value = parseJson(text);
  if (typeof value !== "object") return [asText];
  return [{ kind: Array.isArray(value) ? "list" : "object", value }, asText];
}

/** Undefined if it is not JSON. @param {string} text @returns {unknown} */
export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @param {unknown} value @returns {value is Record<string, unknown>} */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
