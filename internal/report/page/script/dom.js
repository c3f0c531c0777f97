// Elements and words.

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(count: number) => string} */
const formatted = new Intl.NumberFormat("en").format;

/** @type {(count: number, noun: string) => string} */
const plural = (count, noun) => `${formatted(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Puts team-2 before team-10. */
const naturally = new Intl.Collator("en", { numeric: true }).compare;

/**
 * Drops the parts that a condition left out.
 * @template T
 * @param {(T | "" | 0 | false | undefined)[]} parts
 * @returns {T[]}
 */
const present = (parts) => /** @type {T[]} */ (parts.filter(Boolean));

/**
 * Makes an element. Strings become text nodes, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string | 0 | false | undefined)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...present(children));
  return made;
}

/** @type {(className: string, onClick: () => void, ...children: (Node | string)[]) => HTMLElement} */
function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

/** @type {(...titles: string[]) => HTMLElement} */
const tableHead = (...titles) => element("thead", "", element("tr", "", ...titles.map((title) => element("th", "", title))));

/**
 * Greys a button out. Unlike a disabled one, it keeps the focus.
 * @type {(target: Element, isIdle: boolean) => void}
 */
const setIdle = (target, isIdle) => target.setAttribute("aria-disabled", String(isIdle));

/**
 * Lets a long path or name wrap after its dots and slashes.
 * @type {(text: string) => (Node | string)[]}
 */
const wrappable = (text) => text.split(/(?<=[./])/).flatMap((part, i) => (i > 0 ? [element("wbr", ""), part] : [part]));

/**
 * Hides elements, and gives the button that shows them.
 * @type {(further: Element[], inWords: string) => HTMLElement}
 */
function revealer(further, inWords) {
  let areHidden = false;
  const toggle = () => {
    areHidden = !areHidden;
    further.forEach((each) => each.classList.toggle("further", areHidden));
    more.textContent = areHidden ? `and ${inWords}` : "Show fewer";
  };
  const more = button("link more", toggle);
  toggle();
  return more;
}

const ROWS_AT_FIRST = 6;

/**
 * Hides all but the first rows of a table behind a button.
 * @type {(table: HTMLElement, noun: string) => HTMLElement}
 */
function shortened(table, noun) {
  const further = [...table.querySelectorAll("tbody tr")].slice(ROWS_AT_FIRST);
  return element("div", "", table, further.length > 0 && revealer(further, plural(further.length, `more ${noun}`)));
}
