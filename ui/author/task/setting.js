// Where a task takes place: its sites, accounts and start pages, in a template's several forms.

import { isTable, listOf } from "../steps/step-words.js";

/** @import { DraftEdit } from "../../generated/api.js" */
/** @import { Table } from "../steps/step-words.js" */

/** @typedef {boolean | string} Account True is the usual one, and false is none. */

/** @param {Table} template */
export function sitesOf(template) {
  return listOf(template.sites).map(String);
}

/** @param {Table} template @returns {[site: string, account: Account][]} */
export function accountsOf(template) {
  const { login = true } = template;
  return sitesOf(template).map((site, at) => {
    const own = isTable(login) ? login[site] : (at === 0 || typeof login !== "string") && login;
    return [site, typeof own === "string" ? own : own === true];
  });
}

/** @param {Table} template */
export function startPagesOf(template) {
  return listOf(template.start).map(String);
}

/** @param {Table} template @param {string} site @param {Account} account */
export function withAccount(template, site, account) {
  return [loginEdit(accountsOf(template).map(([it, own]) => [it, it === site ? account : own]))];
}

/** @param {Table} template @param {string} site @returns {DraftEdit[]} */
export function withSite(template, site) {
  if (sitesOf(template).includes(site)) return [];
  const login = loginEdit([...accountsOf(template), [site, true]]);
  return [{ op: "push", path: ["sites"], value: site }, login];
}

/** @param {Table} template @param {string} site @returns {DraftEdit[]} */
export function withoutSite(template, site) {
  const at = sitesOf(template).indexOf(site);
  if (at < 0) return [];
  const isOnIt = (/** @type {string} */ page) =>
    page.startsWith(`${site}:`) || (at === 0 && page.startsWith("/"));
  return [
    { op: "remove", path: ["sites", at] },
    loginEdit(accountsOf(template).filter(([it]) => it !== site)),
    startEdit(startPagesOf(template).filter((page) => !isOnIt(page))),
  ];
}

/** @param {string[]} pages @returns {DraftEdit} */
export function startEdit(pages) {
  return { op: "set", path: ["start"], value: pages.length > 1 ? pages : (pages[0] ?? null) };
}

/** In the shortest form. @param {[string, Account][]} accounts @returns {DraftEdit} */
function loginEdit(accounts) {
  const path = ["login"];
  if (accounts.every(([, account]) => account === true)) return { op: "remove", path };
  const isAlike = accounts.length === 1 || accounts.every(([, account]) => account === false);
  return { op: "set", path, value: isAlike ? accounts[0][1] : Object.fromEntries(accounts) };
}
