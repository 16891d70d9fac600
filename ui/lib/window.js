// The window's own commands. In a plain browser they do nothing.

import { oneAtATime } from "./pace.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Rect */

/** @type {{invoke(command: string, args?: object): Promise<unknown>} | undefined} */
const ipc = Reflect.get(window, "__TAURI_INTERNALS__");

export const insideWindow = ipc !== undefined;

/** @type {Rect | null} */
let siteArea = null;
const sendArea = oneAtATime(async () => ipc?.invoke("place_site", { area: siteArea }));

/**
 * The site's webview paints above this page, so nothing may overlap `area`.
 * @param {Rect | null} area In CSS pixels; null hides the site.
 */
export function placeSite(area) {
  siteArea = area;
  return sendArea();
}

export async function focusUi() {
  await ipc?.invoke("focus_ui");
}

export async function focusSite() {
  await ipc?.invoke("focus_site");
}

/**
 * The window calls these when it is asked to close, and stays open if both give false.
 * @param {{save(): Promise<boolean>, confirm(): Promise<boolean>}} steps
 */
export function beforeWindowCloses(steps) {
  Reflect.set(window, "tiltyardClosing", steps);
}
