// The controls that change the view. They are made once, so none loses the focus.

/** @type {("namespace" | "kind" | "rule" | "age")[]} */
const MENUS = ["namespace", "kind", "rule", "age"];

/** @type {(id: string) => HTMLSelectElement} */
const menu = (id) => /** @type {HTMLSelectElement} */ (byId(id));
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** @type {(id: string, names: (string | undefined)[]) => void} */
function offer(id, names) {
  for (const name of present([...new Set(names)]).sort(naturally)) {
    menu(id).add(new Option(name, name));
  }
}

/** @returns {void} */
function startFilters() {
  offer("namespace", [...checkedByNamespace.keys(), ...allRows.map((row) => row.object.namespace)]);
  offer("kind", allRows.map((row) => row.object.kind));
  offer("rule", allRows.map((row) => row.rule));
  const hasPreexisting = allRows.some((row) => row.preexisting);
  for (const { id, title } of AGES.filter((age) => (age.id === "new" ? report.change : hasPreexisting))) {
    menu("age").add(new Option(title, id));
  }
  for (const id of MENUS) {
    menu(id).addEventListener("input", () => go({ [id]: menu(id).value }));
  }

  // One search is one step for Back, however many keys it took.
  let typedLast = "";
  searchBox.addEventListener("input", () => {
    go({ search: searchBox.value }, typedLast !== "" && typedLast === location.hash ? "replaceState" : "pushState");
    typedLast = location.hash;
  });
  byId("clear").addEventListener("click", () => go(NO_FILTERS));

  for (const tab of TABS) {
    const choose = () => go({ severity: tab === OPENING_TAB ? "" : tab.id });
    const made = byId("tabs").appendChild(button(`tab ${tab.id}`, choose, `${tab.title} `, element("b", "")));
    made.id = `tab-${tab.id}`;
  }
}

/** @type {(shown: Shown) => void} */
function drawFilters({ view, tab: chosen, inScope }) {
  if (searchBox.value !== view.search) {
    searchBox.value = view.search;
  }
  for (const id of MENUS) {
    menu(id).value = view[id];
    // A link may come from another run. The menu must not then claim to show all.
    if (menu(id).selectedIndex < 0) {
      menu(id).add(new Option(view[id], view[id], false, true));
    }
    menu(id).hidden = menu(id).length === 1;
    menu(id).classList.toggle("chosen", view[id] !== "");
  }
  setIdle(byId("clear"), fragmentOf(view) === fragmentOf(NO_FILTERS));
  for (const tab of TABS) {
    const made = byId(`tab-${tab.id}`);
    made.hidden = tab !== ERRORS && tab !== chosen && !allRows.some(tab.has);
    made.setAttribute("aria-pressed", String(tab === chosen));
    const count = inScope.filter(tab.has).length;
    made.lastElementChild?.replaceWith(element("b", count > 0 ? "" : "neutral", formatted(count)));
  }
}
