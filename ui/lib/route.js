// Routes live in the hash, as `#/page/id?query`, so that they survive a reload.

/** @typedef {{page: string, id: string, query: URLSearchParams}} Route */

/** @returns {Route} */
export function currentRoute() {
  const [path, ...query] = location.hash.slice(2).split("?");
  const [page, ...id] = path.split("/");
  return { page, id: id.join("/"), query: new URLSearchParams(query.join("?")) };
}

/** @param {string} id */
export function attemptLink(id) {
  return `#/attempts/${id}`;
}

/** Two attempts side by side. @param {string} a @param {string} b */
export function pairLink(a, b) {
  return `#/pair/${a}/${b}`;
}

/** @param {string} id */
export function draftLink(id) {
  return `#/author/${id}`;
}

/** @param {string} name A pack's, or its site's. */
export function siteLink(name) {
  return `#/sites/${encodeURIComponent(name)}`;
}

/** Records a site's login. @param {string} name Its pack's. */
export function loginLink(name) {
  return `#/login/${encodeURIComponent(name)}`;
}

/** @param {string} page @param {Record<string, string>} values Empty ones are left out. */
export function pageLink(page, values) {
  const query = String(queryOf(values));
  return query ? `#/${page}?${query}` : `#/${page}`;
}

/** @param {Record<string, string>} values Empty ones are left out. */
export function queryOf(values) {
  return new URLSearchParams(Object.entries(values).filter(([, value]) => value));
}

let pendingQuery = 0;

/**
 * Notes the page's state in the address without navigating. It waits for a lull, since WebKit
 * throws at more than 100 changes of address in 10 seconds.
 * @param {Record<string, string>} values
 */
export function keepInRoute(values) {
  const from = location.hash;
  clearTimeout(pendingQuery);
  pendingQuery = setTimeout(() => {
    if (location.hash !== from) return;
    const { page, id } = currentRoute();
    history.replaceState(null, "", pageLink(id ? `${page}/${id}` : page, values));
  }, 150);
}
