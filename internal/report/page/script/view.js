// What the reader has chosen. The URL is its only store, so reload, Back and a link agree.

/**
 * @typedef {Record<"severity" | "namespace" | "kind" | "rule" | "field" | "age" | "search" | "page", string>} View
 * @typedef {{id: string, title: string, noun: string, has: (row: Row) => boolean}} Tab
 * @typedef {{view: View, tab: Tab, inScope: Row[], rows: Row[]}} Shown
 *   inScope meets every filter but the severity, and rows that too.
 */

/** @type {View} */
const NO_FILTERS = { severity: "", namespace: "", kind: "", rule: "", field: "", age: "", search: "", page: "" };

/** @type {(id: Severity, title: string, noun: string) => Tab} */
const severityTab = (id, title, noun) => ({ id, title, noun, has: (row) => row.severity === id });

/** @type {Tab} */
const ERRORS = { id: "error", title: "Errors", noun: "error", has: isError };
const UNCHECKED = severityTab("unchecked", "Not checked", "unchecked item");
const WARNINGS = severityTab("warning", "Warnings", "warning");
const FIXED = severityTab("fixed", "Fixed", "fixed error");
const WAIVED = severityTab("waived", "Waived", "waived finding");
const SKIPPED = severityTab("skipped", "Skipped", "skipped item");
/** @type {Tab} */
const EVERYTHING = { id: "all", title: "All", noun: "result", has: () => true };
const TABS = [ERRORS, UNCHECKED, WARNINGS, FIXED, WAIVED, SKIPPED, EVERYTHING];

/** The most urgent that the run has. What was skipped comes first only if that is all. */
const OPENING_TAB = present([ERRORS, UNCHECKED, WARNINGS, checkedInAll === 0 && SKIPPED]).find((tab) => allRows.some(tab.has)) ?? ERRORS;

/** @type {{id: string, title: string, words: string, has: (row: Row) => boolean}[]} */
const AGES = [
  { id: "new", title: "Only new", words: "new with the change", has: (row) => row.new === true },
  { id: "preexisting", title: "Only preexisting", words: "preexisting", has: (row) => row.preexisting === true },
  { id: "not-preexisting", title: "Not preexisting", words: "not preexisting", has: (row) => !row.preexisting },
];

/** @type {() => View} */
function currentView() {
  const given = new URLSearchParams(location.hash.slice(1));
  return /** @type {View} */ (Object.fromEntries(Object.keys(NO_FILTERS).map((name) => [name, given.get(name) ?? ""])));
}

/** @type {(view: View) => string} */
const fragmentOf = (view) => `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value !== ""))}`;

/**
 * Changes the view, from its first page unless another is named.
 * @param {Partial<View>} change
 * @param {"pushState" | "replaceState"} record
 * @returns {void}
 */
function go(change, record = "pushState") {
  const fragment = fragmentOf({ ...currentView(), page: "", ...change });
  if (fragment !== fragmentOf(currentView())) {
    history[record](null, "", fragment);
    draw();
  }
}

/** @type {(view: View) => Shown} */
function select(view) {
  const words = present(view.search.toLowerCase().split(/\s+/));
  const age = AGES.find(({ id }) => id === view.age);
  const tab = TABS.find(({ id }) => id === view.severity) ?? OPENING_TAB;
  const inScope = allRows.filter((row) =>
    (!view.namespace || row.object.namespace === view.namespace) &&
    (!view.kind || row.object.kind === view.kind) &&
    (!view.rule || row.rule === view.rule) &&
    (!view.field || row.anyItem === view.field) &&
    (!age || age.has(row)) &&
    words.every((word) => row.searchText.includes(word)));
  return { view, tab, inScope, rows: inScope.filter(tab.has) };
}

/**
 * The filters in words, but for the namespace and the severity.
 * @type {(view: View) => string[]}
 */
const narrowings = (view) => present([
  view.kind && `of kind ${view.kind}`,
  view.rule && `under ${view.rule}`,
  view.field && `at ${view.field}`,
  AGES.find(({ id }) => id === view.age)?.words,
  view.search.trim() && `matching “${view.search.trim()}”`,
]);
