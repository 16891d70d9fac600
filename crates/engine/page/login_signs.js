/**
 * What the page shows of whether its visitor is logged in.
 *
 * @param {string} loginUrl
 * @param {string | null} logout Part of the address that logs out.
 */
// biome-ignore lint/correctness/noUnusedVariables: the engine appends the call.
function loginSigns(loginUrl, logout) {
  const login = new URL(loginUrl);
  const targets = [...document.querySelectorAll("a[href], form[action]")].map(
    (each) => each.getAttribute("href") ?? each.getAttribute("action") ?? "",
  );
  // The last part is enough, as links may give it as a query's value.
  const loginPart = login.search.slice(1) || login.pathname.split("/").filter(Boolean).at(-1);
  /** @param {string | null | undefined} part */
  const offers = (part) => Boolean(part && targets.some((target) => target.includes(part)));
  return {
    asksPassword: [...document.querySelectorAll("input[type=password]")].some(
      (field) => field.getClientRects().length > 0,
    ),
    offersLogin: offers(loginPart),
    offersLogout: offers(logout),
  };
}
