// Sorts and filters tables. Rows stay within their group, which is a tbody.
"use strict";

const FEWEST_ROWS_FILTERED = 3;
const collator = new Intl.Collator("en", {numeric: true});

/**
 * Numbers come first, then text, and then cells with no value, in either direction.
 * @param {HTMLTableCellElement} cell
 * @returns {{rank: number, number: number, text: string}}
 */
function sortKey(cell) {
    const text = cell.textContent, number = Number(cell.dataset.n);
    return {rank: !isNaN(number) ? 0 : /^–?$/.test(text) ? 2 : 1, number, text};
}

/**
 * @param {HTMLTableRowElement[]} rows  in their first order, which the direction 0 brings back
 * @param {number} column
 * @param {number} direction
 */
function sortRows(rows, column, direction) {
    const keyed = rows.map((row) => ({row, ...sortKey(row.cells[column])}));
    if (direction) {
        keyed.sort((a, b) => a.rank - b.rank ||
                             direction * (a.rank ? collator.compare(a.text, b.text) : a.number - b.number));
    }
    for (const {row} of keyed) row.parentElement.append(row);
}

/**
 * Text as it is typed: 2²⁰×4 is 2^20x4.
 * @param {string} text
 * @returns {string}
 */
function typed(text) {
    return text.replace(new RegExp(`[⁻${SUPERSCRIPTS}]+`, "g"), "^$&")
        .normalize("NFKC")
        .toLowerCase()
        .replace(/×/g, "x")
        .replace(/[−–]/g, "-")
        .replace(/μ/g, "u");
}

/**
 * Shows the rows that have every word, in themselves or in their group's heading.
 * @param {HTMLTableRowElement[]} rows
 * @param {string} words
 * @returns {number} how many
 */
function filterRows(rows, words) {
    const wanted = typed(words).split(/\s+/);
    for (const [body, members] of groupBy(rows, (row) => row.parentElement)) {
        const heading = body.querySelector(".group")?.textContent ?? "";
        for (const row of members) {
            const text = typed([heading, ...Array.from(row.cells, (cell) => cell.textContent)].join(" "));
            row.hidden = !wanted.every((word) => text.includes(word));
        }
        body.hidden = members.every((row) => row.hidden);
    }
    return rows.filter((row) => !row.hidden).length;
}

/** @param {HTMLTableElement} table  in a .scroller */
function animateTable(table) {
    const rows =
        Array.from(table.querySelectorAll("tr")).filter((row) => row.matches("tbody tr:not(.group)"));
    const titles = Array.from(table.querySelectorAll("th[scope=col]"));
    titles.forEach((title, column) => {
        const onclick = () => {
            const direction = {ascending: -1, descending: 0}[title.getAttribute("aria-sort")] ?? 1;
            for (const other of titles) other.removeAttribute("aria-sort");
            if (direction) title.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
            sortRows(rows, column, direction);
        };
        if (rows.length > 1 && title.textContent) {
            title.append(element("button", {type: "button", title: "Sort", onclick}, ...title.childNodes));
        }
    });
    if (!titles.length || rows.length < FEWEST_ROWS_FILTERED) return;

    const count = element("output");
    const filter =
        element("input", {type: "search", placeholder: "Filter rows", "aria-label": "Filter rows"});
    filter.oninput = () => {
        const shown = filterRows(rows, filter.value);
        count.textContent = filter.value ? `${shown} of ${rows.length} rows` : "";
    };
    table.parentElement.before(element("div", {className: "filter"}, count, filter));
}
