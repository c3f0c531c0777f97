// The view as a spreadsheet.

/** @type {Record<string, (row: Row) => string | undefined>} */
const COLUMNS = {
  Severity: (row) => row.severity,
  Marks: (row) => present([row.new && "new", row.preexisting && "preexisting", row.object.truncated && "truncated"]).join(" "),
  Namespace: (row) => (row.object.namespace === NO_NAMESPACE ? "" : row.object.namespace),
  Kind: (row) => row.object.kind,
  Name: (row) => row.object.name,
  Place: (row) => row.place,
  Rule: (row) => row.rule,
  Field: (row) => row.field,
  Message: (row) => row.message,
  Violations: (row) => row.violations?.join("; "),
};

/** Where a formula could start. In many locales a spreadsheet ends a cell at a semicolon. */
const BEFORE_FORMULA = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

/** @type {(cells: (string | undefined)[]) => string} */
const csvLine = (cells) => `${cells.map((text = "") => `"${text.replace(BEFORE_FORMULA, "$1'").replaceAll('"', '""')}"`).join(",")}\r\n`;

/** @returns {void} */
function downloadCSV() {
  const { view, tab, rows } = select(currentView());
  const lines = [Object.keys(COLUMNS), ...rows.map((row) => Object.values(COLUMNS).map((cellOf) => cellOf(row)))].map(csvLine);
  const link = document.createElement("a");
  // Excel takes a file for UTF-8 only with a byte order mark.
  link.href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  link.download = `${present(["fieldgate", view.namespace, tab.id]).join("-")}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}
