// The report as html_data.go writes it, and its rows in the order in which they are shown.

/**
 * @typedef {"error" | "violation" | "unchecked" | "warning" | "fixed" | "waived" | "skipped"} Severity
 * @typedef {{severity: Severity, rule?: string, field?: string, message: string, place?: string,
 *   new?: boolean, preexisting?: boolean, violations?: string[]}} Finding
 * @typedef {{namespace: string, kind: string, name?: string, label: string, file?: string, result: string,
 *   newlyInvalid?: boolean, truncated?: boolean, findings: Finding[]}} Subject
 * @typedef {{as: string, yaml: string, finding?: string}} Example
 * @typedef {{summary: string, why?: string, refused?: Example, accepted?: Example}} Rule
 * @typedef {{field: string, rule: string, breaks: number, blocksUpdates: number, fixes: number}} FieldChange
 * @typedef {{kind: string, title: string, standing: string, fields?: FieldChange[], migrations?: string[]}} KindPlan
 * @typedef {{source: string, time: string, profile: string, change: string, flags: string, remarks?: string[],
 *   findingsOnly: boolean, policies: boolean, cut: number, unseenKinds: number,
 *   checkedByNamespace: Record<string, number>, checkedByKind: Record<string, number>,
 *   plan?: KindPlan[], rules: Record<string, Rule>, objects?: Subject[]}} Run
 * @typedef {Finding & {object: Subject, anyItem: string, searchText: string}} Row
 */

/** @type {Run} */
const report = JSON.parse(byId("data").textContent ?? "");

/** The namespace of an object that has none. */
const NO_NAMESPACE = "(none)";

/** @type {Severity[]} */
const BY_URGENCY = ["error", "violation", "unchecked", "warning", "fixed", "waived", "skipped"];

/** @type {(object: Subject, finding: Finding) => Row} */
function rowOf(object, finding) {
  const { place, rule, field = "", message, violations } = finding;
  return {
    ...finding,
    object,
    // The plan names a field so.
    anyItem: field.replace(/\[\d+]/g, "[*]"),
    searchText: [object.label, place, rule, field, message, violations].join("\n").toLowerCase(),
  };
}

/** The objects of one file stay in their order. */
const allRows = (report.objects ?? [])
  .sort((a, b) => naturally(a.namespace, b.namespace) || naturally(a.file ?? a.label, b.file ?? b.label))
  .flatMap((object) => object.findings.map((finding) => rowOf(object, finding)))
  .sort((a, b) => BY_URGENCY.indexOf(a.severity) - BY_URGENCY.indexOf(b.severity) || Number(b.new ?? false) - Number(a.new ?? false));

const checkedByNamespace = new Map(Object.entries(report.checkedByNamespace));
const checkedInAll = [...checkedByNamespace.values()].reduce((sum, count) => sum + count, 0);

/** @type {(row: Row) => boolean} */
const isError = (row) => row.severity === "error" || row.severity === "violation";

/** @type {(rows: Row[]) => number} */
const countObjects = (rows) => new Set(rows.map((row) => row.object)).size;

/** @type {(rows: Row[]) => number} */
const countInvalid = (rows) => countObjects(rows.filter((row) => isError(row) && row.object.result === "invalid"));
