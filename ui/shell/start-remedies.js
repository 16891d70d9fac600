import { RequestFailed } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { icon } from "../parts/icons.js";

/** Links to where the cause can be mended that kept an attempt from starting. @param {unknown} error */
export function remediesFor(error) {
  if (!(error instanceof RequestFailed)) return [];
  const needsModel = error.detail.includes("/stage/reference") && [400, 503].includes(error.status);
  /** @type {(href: string, name: "sites" | "settings", words: string) => HTMLElement} */
  const link = (href, name, words) => el("a", { class: "button quiet", href }, icon(name), words);
  return [
    needsModel && link("#/settings/model", "settings", "Set the model"),
    error.status === 503 && link("#/sites", "sites", "Go to Sites"),
  ];
}
