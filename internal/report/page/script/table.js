// The rows, a page at a time, and the explanation that a row opens to.

const PAGE_SIZE = 50;

/** @type {Set<Row>} */
const openRows = new Set();

/** @type {(title: string, className: string, example: Example | undefined) => HTMLElement | undefined} */
const exampleBox = (title, className, example) => example && element("figure", className,
  element("figcaption", "", `${title} ${example.as}`),
  element("pre", "", example.yaml),
  example.finding && element("p", "quiet", `This gives ${example.finding}.`));

/** @type {(row: Row, rule: Rule) => HTMLElement} */
function explanation(row, { summary, why, refused, accepted }) {
  const cell = element("td", "",
    element("p", "", element("strong", "", "Requirement: "), summary),
    why && element("p", "", why),
    element("div", "side-by-side", exampleBox(WARNINGS.has(row) ? "Flagged" : "Refused", "error", refused), exampleBox("Accepted", "fixed", accepted)),
    (refused || accepted) && element("p", "quiet",
      "The examples change a sample object, not yours. null removes a field, and parameters are the operator's settings."));
  cell.setAttribute("colspan", "4");
  return element("tr", "explanation", cell);
}

/** @type {(row: Row) => HTMLElement[]} */
function tableRows(row) {
  const made = element("tr", "finding",
    element("td", "",
      element("span", `badge ${row.severity}`, row.severity),
      row.new && element("span", "badge mark new", "new"),
      row.preexisting && element("span", "badge mark", "preexisting")),
    element("td", "", ...wrappable(row.object.label), row.place && element("small", "", ...wrappable(row.place))),
    element("td", "", row.field && element("code", "", ...wrappable(row.field)), row.message,
      ...(row.violations ?? []).map((violation) => element("small", "", violation)),
      row.object.truncated && element("small", "", "This object has more findings than are listed.")));
  const ruleCell = made.appendChild(element("td", ""));
  if (!row.rule) {
    return [made];
  }

  const rule = report.rules[row.rule];
  const opener = ruleCell.appendChild(button("link opener", () => {
    if (openRows.delete(row)) {
      made.nextElementSibling?.remove();
    } else {
      openRows.add(row);
      made.after(explanation(row, rule));
      made.nextElementSibling?.scrollIntoView({ block: "nearest" });
    }
    opener.setAttribute("aria-expanded", String(openRows.has(row)));
  }, ...wrappable(row.rule)));
  opener.setAttribute("aria-expanded", String(openRows.has(row)));
  return openRows.has(row) ? [made, explanation(row, rule)] : [made];
}

/** @type {(rows: Element[], count: string) => void} */
function showRows(rows, count) {
  // One by one, as a call takes only so many arguments.
  byId("rows").replaceChildren();
  rows.forEach((row) => byId("rows").append(row));
  byId("table").hidden = byId("below").hidden = rows.length === 0;
  document.querySelectorAll(".count").forEach((each) => each.replaceChildren(count));
}

/** @type {(shown: Shown) => {page: number, pages: number}} */
function paging({ view, rows }) {
  const pages = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  return { page: Math.min(Math.max(1, parseInt(view.page, 10) || 1), pages), pages };
}

/** @type {(shown: Shown) => void} */
function drawTable(shown) {
  const { page, pages } = paging(shown);
  const first = (page - 1) * PAGE_SIZE;
  const rows = shown.rows.slice(first, first + PAGE_SIZE);
  showRows(rows.flatMap(tableRows), rows.length === 0
    ? "Nothing to list"
    : `${formatted(first + 1)} to ${formatted(first + rows.length)} of ${formatted(shown.rows.length)}`);
  byId("findings").classList.toggle("one-page", pages === 1);
  document.querySelectorAll(".previous").forEach((each) => setIdle(each, page === 1));
  document.querySelectorAll(".next").forEach((each) => setIdle(each, page === pages));
}

/** @type {(by: number) => void} */
function turnPage(by) {
  const { page, pages } = paging(select(currentView()));
  if (page + by < 1 || page + by > pages) {
    return;
  }
  go({ page: page + by === 1 ? "" : String(page + by) });
  if (byId("findings").getBoundingClientRect().top < 0) {
    byId("findings").scrollIntoView();
  }
}

/** @returns {void} */
function startPagers() {
  document.querySelectorAll(".previous").forEach((each) => each.addEventListener("click", () => turnPage(-1)));
  document.querySelectorAll(".next").forEach((each) => each.addEventListener("click", () => turnPage(1)));
}
