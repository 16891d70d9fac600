// `<input data-date="2026-03-18">`: a calendar under a text field. The attribute is the world's
// today. Days are UTC dates, so the browser's time zone cannot shift them.

WidgetParts.enhance("input[data-date]", HTMLInputElement, (input) => {
  const { make, open, close } = WidgetParts;
  const MONTHS =
    "January February March April May June July August September October November December";
  const isAmerican = input.dataset.format === "us";
  const today = new Date(input.dataset.date ?? "");
  const title = make("strong", { "aria-live": "polite" });
  const weeks = make("tbody", {});
  /** The day that the arrow keys are on; its month is the one shown. */
  let cursor = today;
  /** @type {HTMLElement | undefined} */
  let popup;

  /** @param {number} year @param {number} month @param {number} day */
  const dayAt = (year, month, day) => new Date(Date.UTC(year, month, day));
  /** @param {Date} day */
  const monthName = (day) => MONTHS.split(" ")[day.getUTCMonth()];
  /** @param {number} months @param {number} day */
  const nearCursor = (months, day) =>
    dayAt(cursor.getUTCFullYear(), cursor.getUTCMonth() + months, day);

  function typedDay() {
    const iso = input.value.trim().replace(/^(\d+)\/(\d+)\/(\d+)$/, "$3-$1-$2");
    const [, year, month, day] = (/^(\d{4})-(\d\d?)-(\d\d?)$/.exec(iso) ?? []).map(Number);
    return year ? dayAt(year, month - 1, day) : undefined;
  }

  /** @param {Date | undefined} day */
  function pick(day) {
    const iso = day?.toISOString().slice(0, 10) ?? "";
    input.value = isAmerican ? iso.replace(/(\d+)-(\d+)-(\d+)/, "$2/$3/$1") : iso;
    close();
    WidgetParts.announceChange(input);
  }

  /** @param {string} text @param {string} name @param {() => void} act */
  function button(text, name, act) {
    const made = make("button", { type: "button", "aria-label": name }, text);
    made.addEventListener("click", act);
    return made;
  }

  /** @param {Date} day */
  function cell(day) {
    if (day.getUTCMonth() !== cursor.getUTCMonth()) return make("td", {});
    const name = `${monthName(day)} ${day.getUTCDate()}, ${day.getUTCFullYear()}`;
    const made = button(String(day.getUTCDate()), name, () => pick(day));
    made.tabIndex = +day === +cursor ? 0 : -1;
    if (+day === +today) made.setAttribute("aria-current", "date");
    if (+day === Number(typedDay())) made.setAttribute("aria-pressed", "true");
    return make("td", {}, made);
  }

  /** @param {Date} day */
  function show(day) {
    const hadFocus = weeks.contains(document.activeElement);
    cursor = day;
    title.textContent = `${monthName(day)} ${day.getUTCFullYear()}`;
    const first = 1 - nearCursor(0, 1).getUTCDay();
    // Always six rows, so that the buttons stay in place from month to month.
    const cells = Array.from({ length: 42 }, (_, index) => cell(nearCursor(0, first + index)));
    weeks.replaceChildren();
    while (cells.length > 0) weeks.append(make("tr", {}, ...cells.splice(0, 7)));
    popup ??= frame();
    open(input, popup);
    if (hadFocus) focusCursor();
  }

  function focusCursor() {
    [...weeks.querySelectorAll("button")].find((day) => day.tabIndex === 0)?.focus();
  }

  function frame() {
    /** @param {string} text @param {string} name @param {number} months */
    const turn = (text, name, months) => button(text, name, () => show(nearCursor(months, 1)));
    const names = ["Su", "Mo", "Tu", "We", "Th", "Fr", "Sa"].map((day) => make("th", {}, day));
    return make(
      "div",
      { class: "picker datepicker", role: "dialog", "aria-label": "Choose a date" },
      make(
        "div",
        {},
        turn("«", "Previous year", -12),
        turn("‹", "Previous month", -1),
        title,
        turn("›", "Next month", 1),
        turn("»", "Next year", 12),
      ),
      make("table", { role: "presentation" }, make("thead", {}, make("tr", {}, ...names)), weeks),
      make(
        "div",
        {},
        button("Today", "Today", () => pick(today)),
        button("Clear", "Clear", () => pick(undefined)),
      ),
    );
  }

  input.autocomplete = "off";
  input.placeholder ||= isAmerican ? "MM/DD/YYYY" : "YYYY-MM-DD";
  input.setAttribute("aria-haspopup", "dialog");
  input.addEventListener("click", () => show(typedDay() ?? today));
  input.addEventListener("input", () => popup?.isConnected && close());
  input.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    show(typedDay() ?? today);
    focusCursor();
  });
  weeks.addEventListener("keydown", (event) => {
    const days = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 }[event.key];
    if (!days) return;
    event.preventDefault();
    show(nearCursor(0, cursor.getUTCDate() + days));
  });
});
