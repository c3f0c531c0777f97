// Uses the report as a reader would, from a page around it, and posts what it saw.
addEventListener("load", async () => {
  const frame = frames[0];
  const find = (selector) => frame.document.querySelector(selector);
  const all = (selector) => frame.document.querySelectorAll(selector);
  const type = (text) => {
    find("#filter").value = text;
    find("#filter").dispatchEvent(new Event("input"));
  };
  const seen = {};
  try {
    seen.start = find("#count").textContent;
    seen.rows = String(all("#rows tr").length);
    seen.styled = frame.getComputedStyle(find("table")).tableLayout;
    seen.topNamespace = find("#by-namespace .bar").textContent;
    seen.barHasWidth = String(find("#by-rule .track span").offsetWidth > 0);
    find("#next").click();
    seen.nextPage = find("#count").textContent;
    find("#by-namespace .bar").click();
    seen.afterBar = find("#count").textContent;
    find("#by-namespace .bar").click();
    find("#only-new").click();
    seen.onlyNew = find("#count").textContent;
    find("#only-new").click();
    type("LOAF-49999 size");
    seen.filtered = find("#rows td:nth-child(2)").textContent;
    seen.explained = frame.document.getElementById(decodeURIComponent(find("#rows a").hash.slice(1))).nextSibling.textContent;
    type("img");
    seen.markup = find("#rows td:nth-child(3)").textContent;
    seen.images = String(all("img").length);
    type("no such thing");
    seen.none = find("#count").textContent;
  } catch (error) {
    seen.error = String(error);
  }
  await fetch("/seen", { method: "POST", body: JSON.stringify(seen) });
});
