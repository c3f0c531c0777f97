// @ts-check
"use strict";

/**
 * @typedef {{severity: string, new?: boolean, namespace: string, object: string, place?: string,
 *   rule: string, field?: string, message: string, details?: string[]}} Row
 * @typedef {{change: string, remarks: string[], rules: Record<string, {summary: string, why: string}>, rows: Row[]}} Report
 * @typedef {"namespace" | "rule" | "severity"} Facet
 * @typedef {{name: string, total: number, fresh: number}} Tally
 */

const PAGE_SIZE = 100;
const CHART_BARS = 10;
/** @type {Facet[]} */
const FACETS = ["namespace", "rule", "severity"];

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(id: string) => HTMLInputElement} */
const control = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @type {(count: number) => string} */
const formatted = (count) => count.toLocaleString("en");

/**
 * Makes an element. Strings become text nodes, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {Report} */
const report = JSON.parse(byId("data").textContent ?? "");
/** @type {(row: Row) => number} */
const urgency = (row) => (row.new ? 2 : 0) + (row.severity === "waived" ? -1 : row.severity === "warning" ? 0 : 1);
const allRows = [...report.rows].sort((a, b) => urgency(b) - urgency(a));
const searchTexts = allRows.map((row) =>
  [row.object, row.place, row.rule, row.field, row.message, row.details].join("\n").toLowerCase());
let matching = allRows;
let firstShown = 0;

/** @type {(rows: Row[], facet: Facet) => Tally[]} */
function tally(rows, facet) {
  /** @type {Map<string, Tally>} */
  const tallies = new Map();
  for (const row of rows) {
    const counted = tallies.get(row[facet]) ?? { name: row[facet], total: 0, fresh: 0 };
    counted.total++;
    counted.fresh += row.new ? 1 : 0;
    tallies.set(counted.name, counted);
  }
  return [...tallies.values()].sort((a, b) => b.total - a.total || (a.name < b.name ? -1 : 1));
}

/** @type {(counted: Tally, largest: number, facet: Facet) => HTMLElement} */
function bar({ name, total, fresh }, largest, facet) {
  const track = element("span", "track");
  for (const [className, count] of Object.entries({ fresh, known: total - fresh })) {
    if (count > 0) {
      track.appendChild(element("span", className)).style.width = `${(100 * count) / largest}%`;
    }
  }
  const chosen = control(facet).value === name;
  const button = element("button", "bar", element("span", "name", name), track, element("span", "total", formatted(total)));
  button.title = report.change ? `${name}: ${formatted(fresh)} new` : name;
  button.setAttribute("aria-pressed", String(chosen));
  button.addEventListener("click", () => {
    control(facet).value = chosen ? "" : name;
    applyFilters();
  });
  return button;
}

/** @type {(facet: Facet) => void} */
function drawChart(facet) {
  const tallies = tally(matching, facet);
  const chart = byId(`by-${facet}`);
  chart.replaceChildren(...tallies.slice(0, CHART_BARS).map((counted) => bar(counted, tallies[0].total, facet)));
  if (tallies.length > CHART_BARS) {
    chart.append(element("small", "", `and ${formatted(tallies.length - CHART_BARS)} more, in the filter below`));
  } else if (tallies.length === 0) {
    chart.append(element("small", "", "None"));
  }
}

/** @type {(row: Row) => HTMLElement} */
function tableRow(row) {
  const link = element("a", "", row.rule);
  link.setAttribute("href", `#rule-${encodeURIComponent(row.rule)}`);
  link.title = report.rules[row.rule].summary;
  return element("tr", "",
    element("td", row.severity, row.severity, element("small", "new", row.new ? "new" : "")),
    element("td", "", row.object, element("small", "", row.place ?? "")),
    element("td", "", element("code", "", row.field ?? ""), row.message,
      ...(row.details ?? []).map((detail) => element("small", "", detail))),
    element("td", "", link));
}

/** @type {(first: number) => void} */
function showPage(first) {
  firstShown = first;
  const shown = matching.slice(first, first + PAGE_SIZE);
  const last = first + shown.length;
  byId("rows").replaceChildren(...shown.map(tableRow));
  byId("count").textContent = shown.length === 0
    ? (allRows.length === 0 ? "No findings" : "No finding matches")
    : `${formatted(first + 1)} to ${formatted(last)} of ${formatted(matching.length)}`;
  control("previous").disabled = first === 0;
  control("next").disabled = last >= matching.length;
}

/** @returns {void} */
function applyFilters() {
  const words = control("filter").value.toLowerCase().split(/\s+/);
  const chosen = FACETS.map((facet) => control(facet).value);
  const onlyNew = control("only-new").checked;
  matching = allRows.filter((row, i) =>
    (row.new || !onlyNew) &&
    FACETS.every((facet, f) => chosen[f] === "" || row[facet] === chosen[f]) &&
    words.every((word) => searchTexts[i].includes(word)));
  drawChart("namespace");
  drawChart("rule");
  showPage(0);
}

/** @returns {void} */
function start() {
  if (report.change) {
    byId("only-new-label").hidden = false;
    byId("remarks").append(element("li", "", "Findings marked ", element("span", "new", "new"), ` appear only with ${report.change}`));
  }
  byId("remarks").append(...report.remarks.map((remark) => element("li", "", remark)));
  for (const facet of FACETS) {
    for (const name of [...new Set(allRows.map((row) => row[facet]))].sort()) {
      byId(facet).append(new Option(name, name));
    }
  }
  for (const [id, { summary, why }] of Object.entries(report.rules)) {
    const term = element("dt", "", id);
    term.id = `rule-${id}`;
    byId("rules").append(term, element("dd", "", summary, element("small", "", why)));
  }
  for (const id of [...FACETS, "filter", "only-new"]) {
    byId(id).addEventListener("input", applyFilters);
  }
  byId("previous").addEventListener("click", () => showPage(firstShown - PAGE_SIZE));
  byId("next").addEventListener("click", () => showPage(firstShown + PAGE_SIZE));
  applyFilters();
}

start();
