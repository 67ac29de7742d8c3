// A heading sorts its table: numbers from the largest, text from A, and the other way the second time.
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const isText = heading.classList.contains("text");
    const rising = heading.ariaSort ? heading.ariaSort === "descending" : isText;
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = rising ? "ascending" : "descending";
    const sign = rising ? 1 : -1;
    const cell = (row) => row.cells[heading.cellIndex];
    const byText = (a, b) => sign * cell(a).textContent.localeCompare(cell(b).textContent, "en", { numeric: true });
    const byNumber = (a, b) => {
      const x = Number(cell(a).dataset.value), y = Number(cell(b).dataset.value);
      return isNaN(x) - isNaN(y) || sign * (x - y) || 0; // blanks go last
    };
    body.append(...[...body.rows].sort(isText ? byText : byNumber));
  });
}
