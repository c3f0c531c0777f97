// The verdict on what the filters leave. It is green only for what was looked at.

/** @type {(view: View) => number} */
const countChecked = (view) => (view.namespace ? checkedByNamespace.get(view.namespace) ?? 0 : checkedInAll);

/**
 * Gatekeeper's audit does not tell how much it checked.
 * @type {(shown: Shown) => boolean}
 */
const isNothingChecked = ({ view, inScope }) => !report.findingsOnly && countChecked(view) === 0 && !inScope.some(isError);

/**
 * What could not be read and has no namespace, such as a whole kind, may hide objects of any.
 * @type {(view: View) => number}
 */
const countGapsElsewhere = (view) =>
  view.namespace && view.namespace !== NO_NAMESPACE
    ? allRows.filter((row) => UNCHECKED.has(row) && row.object.namespace === NO_NAMESPACE).length
    : 0;

/** @type {(shown: Shown) => string} */
function toneOf(shown) {
  const { view, inScope } = shown;
  if (inScope.some(isError)) {
    return "error";
  }
  if (isNothingChecked(shown) || inScope.some(UNCHECKED.has) || countGapsElsewhere(view) > 0 || report.cut > 0) {
    return "unchecked";
  }
  if (report.unseenKinds > 0 || inScope.some((row) => WARNINGS.has(row) || (SKIPPED.has(row) && row.object.kind))) {
    return "warning";
  }
  return report.findingsOnly || narrowings(view).length > 0 ? "neutral" : "clean";
}

/** @type {(shown: Shown) => string} */
function statement(shown) {
  const { tab, rows } = shown;
  if (isNothingChecked(shown)) {
    return report.policies ? "Nothing was checked by a validator" : "Nothing was checked";
  }
  if (rows.length === 0) {
    return `No ${tab.noun}s`;
  }
  const found = plural(rows.length, tab.noun);
  if (tab === UNCHECKED || tab === SKIPPED || tab === EVERYTHING) {
    return found;
  }
  // Another template's constraint may refuse an object that is valid.
  const objects = countObjects(rows);
  return `${found} in ${plural(objects, objects === countInvalid(rows) ? "invalid object" : "object")}`;
}

/** @type {(inScope: Row[]) => string} */
function effectOfChange(inScope) {
  const brought = inScope.filter((row) => isError(row) && row.new);
  const broken = countObjects(brought.filter((row) => row.object.newlyInvalid));
  return `The change brings ${plural(brought.length, "error")} and makes ${plural(broken, "object")} invalid.`;
}

/** @type {(shown: Shown) => string} */
function restOfTheStory(shown) {
  const { view, tab, inScope } = shown;
  const nothing = isNothingChecked(shown);
  const others = present(TABS.filter((other) => other !== EVERYTHING && (other !== tab || nothing)).map((other) => {
    const count = inScope.filter(other.has).length;
    return count > 0 ? plural(count, other.noun) : other === ERRORS && !nothing && "no errors";
  })).join(", ");
  const gaps = countGapsElsewhere(view);
  return present([
    nothing && "This does not mean that all is valid.",
    report.change && !nothing && effectOfChange(inScope),
    others && `${others[0].toUpperCase()}${others.slice(1)}.`,
    !nothing && !report.findingsOnly && `${plural(countChecked(view), "object")} checked ${view.namespace ? "in this namespace" : "in all"}.`,
    gaps > 0 && `${plural(gaps, UNCHECKED.noun)} without a namespace may bear on this one.`,
    report.unseenKinds > 0 && `${plural(report.unseenKinds, "kind")} could not be checked; the notes say which.`,
    report.cut > 0 && `Gatekeeper did not keep ${plural(report.cut, "more violation")}.`,
  ]).join(" ");
}

const runTitle = document.title;

/** @type {(shown: Shown) => void} */
function drawHeadline(shown) {
  const { namespace } = shown.view;
  const where = namespace === NO_NAMESPACE ? "without a namespace" : namespace && `in namespace ${namespace}`;
  const scope = present([where, ...narrowings(shown.view)]).join(", ");
  byId("verdict").className = toneOf(shown);
  byId("headline").replaceChildren(element("strong", shown.rows.length > 0 && !isNothingChecked(shown) ? shown.tab.id : "", statement(shown)), scope && ` ${scope}`);
  byId("rest").textContent = restOfTheStory(shown);
  document.title = `${byId("headline").textContent} · ${runTitle}`;
}
