// Forms that are sent in the background, ask first, or send themselves.

/**
 * @typedef {object} Outcome
 * @property {string} text
 * @property {boolean} isProblem
 * @property {Record<string, number> | null} counts The header's numbers, by name.
 * @property {string} [goTo] Where to sign in first.
 */

const toast = document.getElementById("toast");

/** The toast stays until it is dismissed or replaced. @param {string} text @param {boolean} isProblem */
function showToast(text, isProblem) {
  if (!toast) return;
  toast.firstElementChild?.replaceChildren(text);
  toast.classList.toggle("bad", isProblem);
  toast.hidden = false;
}

/** Loads this page's content again in place, keeping the scroll position and the focus. */
async function refreshMain() {
  const html = await (await fetch(location.href)).text();
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  const focused = document.activeElement?.id;
  if (fresh) document.querySelector("main")?.replaceWith(fresh);
  if (focused) document.getElementById(focused)?.focus();
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
async function sendInBackground(form, submitter) {
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  const response = await fetch(submitter?.getAttribute("formaction") ?? form.action, {
    method: "POST",
    headers: { Accept: "application/json" },
    body: new URLSearchParams(fields),
  });
  /** @type {Outcome} */
  const outcome = await response.json();
  if (outcome.goTo) return location.assign(outcome.goTo);
  for (const [name, count] of Object.entries(outcome.counts ?? {})) {
    document.querySelector(`[data-count="${name}"]`)?.replaceChildren(String(count));
  }
  showToast(outcome.text, outcome.isProblem);
  if (!outcome.isProblem && "refresh" in form.dataset) await refreshMain();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement)) return;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) {
    event.preventDefault();
  } else if ("background" in form.dataset) {
    event.preventDefault();
    sendInBackground(form, event.submitter).catch(() =>
      showToast("That didn't go through. Please try again.", true),
    );
  }
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && "submits" in target.dataset)
    target.form?.requestSubmit();
});

toast?.querySelector("button")?.addEventListener("click", () => {
  toast.hidden = true;
});

document
  .querySelector("main")
  ?.querySelector("[aria-invalid]")
  ?.scrollIntoView({ block: "nearest" });
