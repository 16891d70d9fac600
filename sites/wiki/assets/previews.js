// Shows the opening of an article while the pointer rests on a link to it.
{
  const card = document.createElement("div");
  card.className = "preview";
  card.role = "tooltip";
  /** @type {HTMLAnchorElement | null} */
  let hovered = null;

  /** @param {HTMLAnchorElement} link */
  const show = async (link) => {
    const reply = await fetch(link.pathname.replace("/wiki/", "/preview/")).catch(() => null);
    const html = reply?.ok && (await reply.text());
    if (!html || hovered !== link) return;
    card.innerHTML = html;
    document.body.append(card);
    const { left, top, bottom } = link.getBoundingClientRect();
    const fitsBelow = bottom + card.offsetHeight + 12 < innerHeight;
    card.style.top = `${fitsBelow ? bottom + 6 : top - card.offsetHeight - 6}px`;
    card.style.left = `${Math.min(left, innerWidth - card.offsetWidth - 24)}px`;
  };

  /** @param {HTMLAnchorElement | null} link */
  const restOn = (link) => {
    if (link === hovered) return;
    hovered = link;
    card.remove();
    if (link) show(link);
  };

  // Not `mouseover`, which a new page also sends to whatever lies under a pointer at rest.
  document.addEventListener("mousemove", ({ target }) => {
    const link = target instanceof Element && target.closest('main a[href^="/wiki/"]');
    restOn(link instanceof HTMLAnchorElement ? link : null);
  });
  document.addEventListener("mousedown", () => restOn(null));
  document.addEventListener("scroll", () => card.remove());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && card.remove());
}
