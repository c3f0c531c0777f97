// Starts the page.

/** @returns {void} */
function draw() {
  const shown = select(currentView());
  drawHeadline(shown);
  drawFilters(shown);
  drawCharts(shown);
  drawTable(shown);
}

drawRun();
startFilters();
startPagers();
byId("download").addEventListener("click", downloadCSV);
byId("print").addEventListener("click", () => print());
addEventListener("beforeprint", preparePrint);
addEventListener("popstate", draw);

// On a phone these start closed, so that the findings are near the top.
const isWide = matchMedia("(width > 48rem)").matches;
document.querySelectorAll("details").forEach((each) => each.toggleAttribute("open", isWide));
draw();
