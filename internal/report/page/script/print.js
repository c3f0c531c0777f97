// Paper has no pages to turn and nothing to open, so it gets every row and the rules' requirements.

/** @returns {void} */
function preparePrint() {
  const { tab, rows } = select(currentView());
  const closed = [...document.querySelectorAll("details")].filter((each) => !each.open);
  const onScreen = [...byId("rows").children];
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const count = byId("count").textContent ?? "";

  closed.forEach((each) => each.toggleAttribute("open", true));
  showRows(rows.flatMap(tableRows), plural(rows.length, tab.noun));
  const ids = present([...new Set(rows.map((row) => row.rule))]).sort(naturally);
  byId("requirements").replaceChildren(ids.length > 0 ? element("h2", "", "Requirements") : "",
    element("dl", "", ...ids.flatMap((id) => fact(id, present([report.rules[id].summary, report.rules[id].why]).join(" ")))));

  addEventListener("afterprint", () => {
    closed.forEach((each) => each.toggleAttribute("open", false));
    showRows(onScreen, count);
    focused?.focus({ preventScroll: true });
  }, { once: true });
}
