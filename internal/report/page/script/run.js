// What holds for the whole run: where, when and how it checked, and what a planned change does.

/** @type {(term: string, ...values: (Node | string)[]) => HTMLElement[]} */
const fact = (term, ...values) =>
  present(values).length === 0 ? [] : [element("dt", "", term), ...values.map((value) => element("dd", "", value))];

const KINDS_AT_FIRST = 3;

/**
 * A cluster has dozens, which would push the findings off the screen.
 * @returns {HTMLElement}
 */
function checkedKinds() {
  const kinds = Object.entries(report.checkedByKind).sort(([, a], [, b]) => b - a).map(([kind, count]) => `${formatted(count)}\u00a0${kind}`);
  const first = element("span", "", kinds.splice(0, KINDS_AT_FIRST).join(", "));
  if (kinds.length > 0) {
    const further = element("span", "", `, ${kinds.join(", ")}`);
    first.append(further, " ", revealer([further], plural(kinds.length, "more kind")));
  }
  return first;
}

/** @returns {void} */
function drawRun() {
  const facts = [fact("Checked", report.source), fact("When", report.time), fact("Profile", report.profile), fact("Planned change", report.change)];
  byId("facts").append(...facts.filter((parts) => parts.length > 0).map((parts) => element("div", "", ...parts)));

  const remarks = (report.remarks ?? []).map((remark) => remark.replace(/^Note: /, ""));
  byId("totals").textContent = (byId("totals").textContent ?? "").replace(/\d+/g, (count) => formatted(Number(count)));
  byId("about-facts").append(
    ...fact("Kinds", report.findingsOnly || checkedInAll === 0 ? "" : checkedKinds()),
    ...fact("Flags", report.flags && element("code", "", report.flags)),
    ...fact("Notes", ...remarks));
  if (remarks.length > 0) {
    byId("about-title").append(`, with ${plural(remarks.length, "note")}`);
  }
  byId("plan").hidden = !report.plan;
  byId("plan").append(...(report.plan ?? []).map(kindPlan));
}

/** @type {(plan: KindPlan) => HTMLElement} */
function kindPlan({ kind, title, standing, fields = [], migrations = [] }) {
  // Updates are tried only under a candidate CRD, so elsewhere a zero would promise too much.
  const hasBlocks = fields.some((change) => change.blocksUpdates > 0);
  const table = element("table", "figures",
    tableHead(...present(["Field and rule", "Objects broken", hasBlocks && "Updates blocked", "Objects fixed"])),
    element("tbody", "", ...fields.map((change) => fieldChange(kind, change, hasBlocks))));
  return element("div", "kind",
    element("h3", "", title, element("span", "quiet", ` · ${standing}`)),
    fields.length > 0 ? shortened(table, "field") : element("p", "quiet", "It breaks and fixes no field."),
    ...migrations.map((line) => element("p", "sentence", line)));
}

/** @type {(kind: string, change: FieldChange, hasBlocks: boolean) => HTMLElement} */
function fieldChange(kind, { field, rule, breaks, blocksUpdates, fixes }, hasBlocks) {
  const sort = breaks > 0 ? { severity: "", age: "new" } : { severity: FIXED.id, age: "" };
  const name = element("code", "", ...wrappable(field || "the object as a whole"));
  /** @type {(count: number, className: string) => HTMLElement} */
  const figure = (count, className) => element("td", count > 0 ? `figure ${className}` : "figure quiet", formatted(count));
  return element("tr", "",
    element("td", "", button("link", () => go({ kind, rule, field, search: "", ...sort }), name), " ", element("span", "quiet", rule)),
    figure(breaks, "error"), hasBlocks && figure(blocksUpdates, "error"), figure(fixes, "fixed"));
}
