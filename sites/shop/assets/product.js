// A product's page: its tabs, its pages of reviews, and the price and picture of chosen options.

const tabs = [...document.querySelectorAll("button")].filter((button) =>
  button.matches("[role=tab]"),
);
const purchase = document.getElementById("purchase");
const reviewList = document.getElementById("review-list");

/** @param {HTMLElement | null | undefined} chosen */
function showTab(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", String(tab === chosen));
    const panel = document.getElementById(tab.getAttribute("aria-controls") ?? "");
    if (panel) panel.hidden = tab !== chosen;
  }
  chosen?.focus({ preventScroll: true });
  chosen?.scrollIntoView();
}

function showChosenOptions() {
  let extraCents = 0;
  const labels = [];
  for (const choice of purchase?.querySelectorAll(":checked") ?? []) {
    extraCents += Number(choice.getAttribute("data-extra"));
    labels.push(choice.getAttribute("data-label"));
    const picture = choice.getAttribute("data-picture");
    if (picture) document.getElementById("photo")?.setAttribute("src", picture);
  }
  extraCents = JSON.parse(purchase?.dataset.extras ?? "{}")[labels.join(", ")] ?? extraCents;
  for (const price of document.querySelectorAll("[data-cents]")) {
    const dollars = (Number(price.getAttribute("data-cents")) + extraCents) / 100;
    price.textContent = dollars.toLocaleString("en-US", { style: "currency", currency: "USD" });
  }
}

for (const [index, tab] of tabs.entries()) {
  tab.addEventListener("click", () => showTab(tab));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (step) showTab(tabs.at((index + step) % tabs.length));
  });
}

for (const button of document.querySelectorAll("[data-shows-tab]")) {
  const tab = document.getElementById(button.getAttribute("data-shows-tab") ?? "");
  button.addEventListener("click", () => showTab(tab));
}

if (purchase) {
  purchase.addEventListener("change", showChosenOptions);
  // Going back restores the form's values without a change event.
  addEventListener("pageshow", showChosenOptions);
}

reviewList?.addEventListener("click", async (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const response = await fetch(`${reviewList.dataset.source}${link.search}`);
  reviewList.innerHTML = await response.text();
  reviewList.focus({ preventScroll: true });
  document.querySelector("[role=tablist]")?.scrollIntoView();
});
