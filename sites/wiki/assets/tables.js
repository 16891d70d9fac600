// Sorts a table by the column whose heading is pressed, and the other way when pressed again.
{
  /**
   * @param {string} text
   * @returns {number} NaN unless the text is an amount or a date.
   */
  const amountOf = (text) => {
    if (/^[A-Z][a-z]+ \d+, \d{4}$/.test(text)) return Date.parse(text);
    const amount = /^\$?([\d,.]+)( million)?$/.exec(text);
    return amount ? Number(amount[1].replaceAll(",", "")) : Number.NaN;
  };

  /** @type {(one: string, other: string) => number} */
  const compare = (one, other) => amountOf(one) - amountOf(other) || one.localeCompare(other, "en");

  /** @type {(table: HTMLTableElement, heading: HTMLTableCellElement) => void} */
  const sortBy = (table, heading) => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const cell of table.rows[0].cells) cell.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    /** @param {HTMLTableRowElement} row */
    const textOf = (row) => row.cells[heading.cellIndex].textContent?.trim() ?? "";
    const rows = [...table.tBodies[0].rows];
    rows.sort((one, other) => sign * compare(textOf(one), textOf(other)));
    table.tBodies[0].append(...rows);
  };

  for (const table of document.querySelectorAll("table")) {
    if (!table.classList.contains("sortable") || table.rows.length < 3) continue;
    for (const heading of table.rows[0].cells) {
      const button = document.createElement("button");
      button.type = "button";
      button.append(...heading.childNodes);
      button.addEventListener("click", () => sortBy(table, heading));
      heading.append(button);
    }
  }
}
