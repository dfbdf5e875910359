"use strict";
const [grid, filter, status, shown] = ["grid", "filter", "status", "shown"].map((id) => document.getElementById(id));
const rows = Array.from(grid.tBodies[0].rows, (row) => {
  const cells = Array.from(row.cells, (cell) => cell.textContent);
  return { row, cells, text: cells.join(" ").toLowerCase() };
});

function show() {
  const words = filter.value.toLowerCase().split(/\s+/);
  let count = 0;
  for (const { row, cells, text } of rows) {
    row.hidden = !(words.every((word) => text.includes(word)) && ["", cells[1].split(" ")[0]].includes(status.value));
    count += !row.hidden;
  }
  shown.textContent = `${count} of ${rows.length}`;
}

function sort(header) {
  // By value, so that gpu9 comes before gpu10.
  const { compare } = new Intl.Collator("en", { numeric: true });
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  rows.sort((one, other) => sign * compare(one.cells[header.cellIndex], other.cells[header.cellIndex]));
  grid.tBodies[0].append(...rows.map(({ row }) => row));
}

filter.addEventListener("input", show);
status.addEventListener("change", show);
document.addEventListener("click", ({ target }) => {
  const header = target.closest("#grid th");
  const link = target.closest("[data-filter], [data-status]");
  if (header) sort(header);
  if (link) {
    filter.value = link.dataset.filter ?? "";
    status.value = link.dataset.status ?? "";
    show();
  }
});
show();
