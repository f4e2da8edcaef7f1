// Sorting, searching and downloads. Names reach the page only as text, never as markup.
"use strict";

const LATEX_ESCAPES = JSON.parse(document.getElementById("latex-escapes").textContent);
const WORTH_SEARCHING = 13;  // rows
const LONGEST_FLOAT = 45;  // rows that LaTeX fits on a page

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(label, onclick) {
  return element("button", {type: "button", title: `Download as ${label}`, onclick}, label);
}

function fileName(name) {
  return name.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^_|_$/g, "").slice(0, 80).toLowerCase();
}

function download(name, extension, text) {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", {href, download: `${fileName(name)}.${extension}`}).click();
}

const isText = cell => cell.classList.contains("t");
const shownRows = part => [...part?.rows ?? []].filter(row => !row.hidden).map(row => [...row.cells]);

function sortBy(heading) {
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : !isText(heading);
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const body = heading.closest("table").tBodies[0];
  const sign = descending ? -1 : 1;
  body.append(...[...body.rows].sort((first, second) => {
    const [a, b] = [first, second].map(row => row.cells[heading.cellIndex]);
    if (isText(heading)) return sign * a.textContent.localeCompare(b.textContent, undefined, {numeric: true});
    const [x, y] = [a, b].map(cell => Number(cell.dataset.v));
    return isNaN(x) - isNaN(y) || sign * (x - y);  // cells without a number stay last
  }));
}

function makeSortable(table) {
  for (const heading of table.tHead.rows[0].cells) {
    Object.assign(heading, {
      tabIndex: 0,
      title: "Sort by this column",
      onclick: () => sortBy(heading),
      onkeydown: ({key}) => key === "Enter" && sortBy(heading),
    });
  }
}

function search(table, words) {
  for (const row of table.tBodies[0].rows) {
    const names = [...row.cells].filter((cell, column) => !column || isText(cell));
    const text = names.map(cell => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.toLowerCase().split(/\s+/).every(word => text.includes(word));
  }
}

// Numbers are bare, and each ± gets a column. As in the run's files, no name can be a formula.
function csv(table) {
  const quoted = text => `"${text.replace(/^[=+\-@\t\r\n']/, "'$&").replaceAll('"', '""')}"`;
  const [header] = shownRows(table.tHead);
  const rows = [...shownRows(table.tBodies[0]), ...shownRows(table.tFoot)];
  const hasSpread = header.map((_, column) => rows.some(row => row[column].dataset.sd));
  const names = header.flatMap(({textContent: name}, i) => hasSpread[i] ? [name, `${name} sd`] : [name]);
  const lines = rows.map(row => row.flatMap((cell, i) => {
    const value = cell.dataset.v ?? (isText(cell) ? quoted(cell.textContent) : "");
    return hasSpread[i] ? [value, cell.dataset.sd ?? ""] : [value];
  }));
  // The first character tells Excel that this is UTF-8.
  return "\ufeff" + [names.map(quoted), ...lines].map(line => line.join(",") + "\n").join("");
}

function latex(table, caption) {
  const escaped = text => [...text.replace(/[\s\p{Cc}]+/gu, " ").trim()].map(c => LATEX_ESCAPES[c] ?? c).join("");
  const shown = cell => cell.querySelector("b") ? `\\textbf{${escaped(cell.textContent)}}` : escaped(cell.textContent);
  const lines = rows => rows.map(cells => cells.map(shown).join(" & ") + " \\\\");
  const [head, body, foot] = [table.tHead, table.tBodies[0], table.tFoot].map(shownRows);
  const isLong = head[0].map((_, i) => body.some(row => row[i].textContent.length > 45));
  const paragraph = `p{${(0.6 / isLong.filter(Boolean).length).toFixed(2)}\\linewidth}`;
  const columns = head[0].map((cell, i) => isLong[i] ? paragraph : isText(cell) ? "l" : "r").join("");
  const top = ["\\toprule", ...lines(head), "\\midrule"];
  const rest = [...lines(body), ...foot.length ? ["\\midrule", ...lines(foot)] : [], "\\bottomrule"];
  const title = `\\caption{${escaped(caption)}}`;
  const whole = body.length > LONGEST_FLOAT
    ? ["% Needs \\usepackage{booktabs,longtable}.", `\\begin{longtable}{${columns}}`, `${title} \\\\`,
       ...top, "\\endfirsthead", ...top, "\\endhead", ...rest, "\\end{longtable}"]
    : ["% Needs \\usepackage{booktabs}.", "\\begin{table*}", "\\centering\\small", title,
       `\\begin{tabular}{${columns}}`, ...top, ...rest, "\\end{tabular}", "\\end{table*}"];
  return whole.join("\n") + "\n";
}

// Name the curve that is nearest to the pointer. The plot is 300 by 200.
function readCurves(svg, {clientX, clientY}) {
  const at = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  const lines = [...svg.querySelectorAll("polyline")];
  const distance = ({point}) => Math.hypot(point.x - at.x, point.y - at.y);
  const {line, point} = lines.flatMap(line => [...line.points].map(point => ({line, point})))
    .reduce((a, b) => distance(a) < distance(b) ? a : b);
  for (const each of lines) each.classList.toggle("pointed", each === line);
  svg.querySelector(".readout").textContent =
    `Precision ${(1 - point.y / 200).toFixed(3)} at recall ${(point.x / 300).toFixed(2)}: ${line.textContent}`;
}

for (const holder of document.querySelectorAll(".table")) {
  const table = holder.querySelector("table"), {name} = holder.dataset;
  const caption = () => [name, ...[...holder.querySelectorAll(".note")].map(note => note.textContent)].join(". ");
  const tools = element("p", {className: "tools"},
    button("CSV", () => download(name, "csv", csv(table))),
    button("LaTeX", () => download(name, "tex", latex(table, caption()))));
  if (table.tBodies[0].rows.length >= WORTH_SEARCHING && !holder.closest("#explorer")) {
    const oninput = ({target}) => search(table, target.value);
    const box = element("input", {type: "search", placeholder: "Search rows", ariaLabel: "Search rows", oninput});
    holder.prepend(element("p", {className: "tools"}, box));
  }
  holder.append(tools);
  makeSortable(table);
}

for (const figure of document.querySelectorAll("figure[data-name]")) {
  const {name} = figure.dataset, image = figure.querySelector("img"), svg = figure.querySelector("svg");
  figure.querySelector(".tools").prepend(image
    ? button("PNG", () => element("a", {href: image.src, download: `${name}.png`}).click())
    : button("SVG", () => download(name, "svg", new XMLSerializer().serializeToString(svg))));
  if (svg) svg.onpointermove = svg.onpointerdown = event => readCurves(svg, event);
}

// For browsers in which the style sheet cannot open them.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const panel of closed) panel.open = true;
  addEventListener("afterprint", () => closed.forEach(panel => panel.open = false), {once: true});
});
