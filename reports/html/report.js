// Sorts and filters the list of findings. The pages read well without it.
"use strict";

function makeSortable(table) {
  const headers = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  headers.forEach((header, column) => {
    const isNumber = header.classList.contains("number");
    const keyOf = (row) => {
      const text = row.cells[column].textContent;
      return isNumber ? Number(text.replaceAll(",", "")) : text;
    };
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const before = header.getAttribute("aria-sort");
      const descends = before ? before === "ascending" : isNumber;
      headers.forEach((each) => each.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", descends ? "descending" : "ascending");
      const keyed = [...body.rows].map((row) => [keyOf(row), row]);
      keyed.sort(([a], [b]) => (descends ? -1 : 1) * ((a > b) - (a < b)));
      body.append(...keyed.map(([, row]) => row));
    });
  });
}

function makeFilterable(table, form) {
  const { words, states, verdict, shown } = form.elements;
  const rows = [...table.tBodies[0].rows];
  const texts = rows.map((row) =>
    `${row.textContent} ${row.dataset.signature}`.toLowerCase());
  const filter = () => {
    const wanted = words.value.toLowerCase().split(/\s+/);
    rows.forEach((row, index) => {
      row.hidden = !(
        wanted.every((word) => texts[index].includes(word)) &&
        (!states.value || states.value.split(" ").includes(row.dataset.state)) &&
        (!verdict.value || verdict.value === row.dataset.verdict));
    });
    shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  // Going back to the page restores the form after this script has run.
  window.addEventListener("pageshow", filter);
  for (const link of document.querySelectorAll("[data-states]"))
    link.addEventListener("click", () => {
      form.reset();
      states.value = link.dataset.states;
      filter();
    });
  form.hidden = false;
}

const list = document.querySelector("#findings table");
if (list) {
  makeSortable(list);
  makeFilterable(list, document.querySelector("#findings form"));
}
