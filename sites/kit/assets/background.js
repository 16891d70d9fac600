// Forms and links with `data-background`: the reply's elements replace those with the same ids.

// biome-ignore lint/correctness/noUnusedVariables: the sites' scripts use it.
const Widgets = (() => {
  const { closest, make } = WidgetParts;
  const headers = { Accept: "application/json, text/html", "X-Requested-With": "fetch" };
  /** Requests go one at a time, so that replies are shown in the order they were asked for. @type {Promise<unknown>} */
  let queue = Promise.resolve();

  /** Puts a reply in place; of a whole page, only `main`. Returns what was new. @param {string} html */
  function swap(html) {
    const focusedId = document.activeElement?.id;
    const placed = [];
    for (const [fresh, stale] of pairs(html)) {
      if (stale) stale.replaceWith(fresh);
      else if (fresh instanceof HTMLDialogElement) document.body.append(fresh);
      else continue;
      placed.push(fresh);
    }
    if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
    for (const fresh of placed) fresh.dispatchEvent(new Event("swapped", { bubbles: true }));
    return placed;
  }

  /** @param {string} html @returns {[Element, Element | null][]} */
  function pairs(html) {
    if (/^\s*<!doctype/i.test(html)) {
      const main = new DOMParser().parseFromString(html, "text/html").querySelector("main");
      return main ? [[main, document.querySelector("main")]] : [];
    }
    const template = document.createElement("template");
    template.innerHTML = html;
    return [...template.content.children].map((it) => [it, document.getElementById(it.id)]);
  }

  /** @param {string | URL} url @param {RequestInit} init @param {HTMLDialogElement | null} dialog Closes unless the reply goes into it. */
  function request(url, init, dialog) {
    const exchange = async () => {
      const response = await fetch(url, { ...init, headers });
      const next = response.headers.get("Location");
      if (next) return go(new URL(next, location.href));
      const placed = swap(await response.text());
      if (!response.ok && placed.length === 0) reportFailure();
      else if (!placed.some((fresh) => dialog?.contains(fresh))) dialog?.close();
    };
    const done = queue.then(exchange).catch(reportFailure);
    queue = done;
    return done;
  }

  /** @param {URL} url */
  function go(url) {
    // Going to a fragment of this page would only scroll.
    const isHere = url.pathname + url.search === location.pathname + location.search;
    location.assign(url);
    if (isHere && url.hash) location.reload();
  }

  function reportFailure() {
    const dialog = make(
      "dialog",
      { class: "confirmation", role: "alertdialog", "aria-label": "Error", "data-open": "" },
      make("p", {}, "That didn't go through. Reload the page and try again."),
      make("div", {}, make("button", { type: "button", "data-closes": "" }, "Close")),
    );
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
  }

  /** @param {string | URL} url */
  function load(url) {
    return request(url, {}, null);
  }

  /** @param {HTMLFormElement} form @param {HTMLElement | null} [submitter] */
  function send(form, submitter) {
    // Attributes, since a field called `action` hides the property.
    /** @param {string} name */
    const setting = (name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
    const url = new URL(setting("action") ?? "", location.href);
    const data = new FormData(form, submitter);
    const fields = new URLSearchParams([...data].map(([name, value]) => [name, String(value)]));
    if (setting("method")?.toLowerCase() === "post") {
      const body = setting("enctype") === "multipart/form-data" ? data : fields;
      return request(url, { method: "POST", body }, form.closest("dialog"));
    }
    url.search = String(fields);
    return request(url, {}, form.closest("dialog"));
  }

  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (!(form instanceof HTMLFormElement) || event.defaultPrevented) return;
    if (![form, submitter].some((element) => element?.hasAttribute("data-background"))) return;
    event.preventDefault();
    send(form, submitter);
  });

  document.addEventListener("click", (event) => {
    const link = closest(event, "a[data-background]");
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    load(link.href);
  });

  return { load, send, swap };
})();
