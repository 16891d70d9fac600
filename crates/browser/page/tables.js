// Tables, in markup or by role, as rows of text.

import { childrenOf, lineageOf, squeeze } from "./dom.js";
import { readableText } from "./reading.js";
import { isCollapsed, isShown } from "./visibility.js";

const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
const ROWS = "tr, [role=row]";
const TABLE_CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const MOST_TABLE_ROWS = 2000;
const MOST_TABLE_COLUMNS = 100;

/**
 * @param {Element} element
 * @returns {Element | undefined} It, the largest table in it, or else the table that holds it.
 */
export function tableNear(element) {
  if (element.matches(TABLES)) return element;
  const inside = outermostIn(element, TABLES).flatMap(withInnerTables);
  const sizes = inside.map((table) => cellsByRow(table).flat().length);
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  return inside[sizes.indexOf(largest)] ?? lineageOf(element).find((up) => up.matches(TABLES));
}

/** @param {Element} table */
export function readTable(table) {
  // A footer's totals would be counted twice by whoever sums a column.
  const byRow = cellsByRow(table).filter(
    ([cell]) => cell.closest("tfoot, table") !== footOf(table),
  );
  const bodyAt = byRow.findIndex((cells) => !isHeadRow(cells));
  const headRows = bodyAt < 0 ? byRow : byRow.slice(0, bodyAt);
  const bodyRows = byRow.slice(headRows.length);
  const head = layOutCells(headRows, headingOf);
  const rows = layOutCells(bodyRows.slice(0, MOST_TABLE_ROWS), (cell) => readableText(cell));
  const width = Math.max(0, ...head.map((row) => row.length), ...rows.map((row) => row.length));
  /** @param {(column: number) => string} textAt */
  const across = (textAt) => Array.from({ length: width }, (_, column) => textAt(column));
  return {
    columns: across((at) => [...new Set(head.flatMap((row) => row[at] || []))].join(" / ")),
    rows: rows.map((row) => across((at) => row[at] ?? "")),
    truncated: bodyRows.length > MOST_TABLE_ROWS,
  };
}

/** @param {Element} table */
function footOf(table) {
  return (table instanceof HTMLTableElement && table.tFoot) || undefined;
}

/** @param {Element} table @returns {Element[]} */
function withInnerTables(table) {
  return [table, ...outermostIn(table, TABLES).flatMap(withInnerTables)];
}

/** @param {Element} table The shown cells of its own shown rows. */
function cellsByRow(table) {
  const rows = outermostIn(table, `${ROWS}, ${TABLES}`).filter((row) => row.matches(ROWS));
  return rows.map((row) => outermostIn(row, TABLE_CELLS)).filter((cells) => cells.length > 0);
}

/**
 * @param {Element} parent @param {string} selector
 * @returns {Element[]} The shown matches that lie in no other match.
 */
function outermostIn(parent, selector) {
  return childrenOf(parent).flatMap((child) => {
    if (!(child instanceof Element)) return [];
    if (!child.matches(selector)) return outermostIn(child, selector);
    return isShown(child) && !(child.matches(TABLES) && isCollapsed(child)) ? [child] : [];
  });
}

/** @param {Element[]} cells */
function isHeadRow(cells) {
  const isHeading = (/** @type {Element} */ cell) =>
    cell.matches("thead > tr > *, th:not([scope=row]), [role=columnheader]");
  const said = cells.filter((cell) => isHeading(cell) || readableText(cell));
  return said.length > 0 && said.every(isHeading);
}

/** @param {Element} cell Without the filters and sort arrows that headings often hold. */
function headingOf(cell) {
  const unsaid = "input, select, textarea, [aria-hidden=true]";
  return readableText(cell, (element) => (element.matches(unsaid) ? "" : undefined));
}

/**
 * @param {Element[][]} byRow @param {(cell: Element) => string} textOf
 * @returns {string[][]} A cell's text is in each place that the cell spans.
 */
function layOutCells(byRow, textOf) {
  /** @type {string[][]} */
  const grid = byRow.map(() => []);
  byRow.forEach((cells, at) => {
    let column = 0;
    for (const cell of cells) {
      while (grid[at][column] !== undefined) column++;
      const text = squeeze(textOf(cell));
      const end = Math.min(column + spanOf(cell, "colspan"), MOST_TABLE_COLUMNS);
      for (const row of grid.slice(at, at + spanOf(cell, "rowspan"))) {
        for (let place = column; place < end; place++) row[place] = text;
      }
      column = end;
    }
  });
  return grid;
}

/** @param {Element} cell @param {"colspan" | "rowspan"} name */
function spanOf(cell, name) {
  const given = cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`) ?? "";
  return Math.max(Number.parseInt(given, 10) || 1, 1);
}
