// Errors, warnings and invalid objects by namespace and by rule.

/**
 * @typedef {"namespace" | "rule"} Facet
 * @typedef {{name: string, invalid: number, errors: number, warnings: number}} Tally
 */

/** @type {(row: Row) => boolean} */
const isCharted = (row) => isError(row) || WARNINGS.has(row);

/** @type {(rows: Row[], facet: Facet) => Tally[]} */
function tally(rows, facet) {
  /** @type {Map<string, Row[]>} */
  const groups = new Map();
  for (const row of rows.filter(isCharted)) {
    const name = facet === "rule" ? row.rule ?? "" : row.object.namespace;
    const group = groups.get(name) ?? [];
    groups.set(name, group);
    group.push(row);
  }
  return [...groups].map(([name, group]) => {
    const errors = group.filter(isError).length;
    return { name, invalid: countInvalid(group), errors, warnings: group.length - errors };
  });
}

/** @type {(count: number, largest: number, className: string) => HTMLElement} */
function bar(count, largest, className) {
  const fill = element("span", "fill");
  fill.style.width = `${(100 * count) / largest}%`;
  return element("td", count > 0 ? className : "quiet",
    element("div", "bar", element("span", "figure", formatted(count)), element("span", "track", count > 0 && fill)));
}

/** @type {(shown: Shown, facet: Facet) => void} */
function drawChart({ view, tab, inScope }, facet) {
  const tallies = tally(inScope, facet).sort((a, b) =>
    (tab === WARNINGS ? 0 : b.invalid - a.invalid || b.errors - a.errors) || b.warnings - a.warnings || naturally(a.name, b.name));
  // Each has its own scale, or a common warning would flatten the errors.
  const mostErrors = tallies.reduce((most, { errors }) => Math.max(most, errors), 0);
  const mostWarnings = tallies.reduce((most, { warnings }) => Math.max(most, warnings), 0);
  const rows = tallies.map(({ name, invalid, errors, warnings }) => {
    const isChosen = view[facet] === name;
    const choose = button("link", () => go({ [facet]: isChosen ? "" : name }), ...wrappable(name));
    choose.setAttribute("aria-pressed", String(isChosen));
    return element("tr", "", element("td", "", choose), element("td", "figure", formatted(invalid)),
      bar(errors, mostErrors, "error"), bar(warnings, mostWarnings, "warning"));
  });

  const chart = byId(`by-${facet}`);
  const focused = chart.contains(document.activeElement) ? document.activeElement?.textContent : undefined;
  const head = tableHead(facet === "rule" ? "Rule" : "Namespace", "Invalid objects", "Errors", "Warnings");
  chart.replaceChildren(shortened(element("table", "figures chart", head, element("tbody", "", ...rows)), facet));
  if (focused !== undefined) {
    const same = [...chart.querySelectorAll("button")].find((each) => each.textContent === focused && !each.closest(".further"));
    (same ?? menu(facet)).focus({ preventScroll: true });
  }
}

/** @type {(shown: Shown) => void} */
function drawCharts(shown) {
  byId("charts").hidden = !shown.inScope.some(isCharted);
  drawChart(shown, "namespace");
  drawChart(shown, "rule");
}
