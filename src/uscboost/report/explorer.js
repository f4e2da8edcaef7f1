// The leaderboard and its charts, for the metric, datasets and algorithms that the reader chooses.
"use strict";

const explorer = document.getElementById("explorer");
const form = explorer.querySelector("form");
const run = JSON.parse(explorer.querySelector("script").textContent);

const counted = (number, one, many) => `${number} ${number === 1 ? one : many}`;
const written = (number, digits) => isNaN(number) ? "–" : number
  .toLocaleString("en", {minimumFractionDigits: digits, maximumFractionDigits: digits}).replace("-", "−");
// Plotly reads tags and entities in its labels.
const plain = text => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const distinct = list => [...new Set(list)];

function fillForm() {
  for (const name of Object.keys(run.metrics)) {
    form.metric.add(new Option(run.measures[name].title, name, name === run.metric, name === run.metric));
  }
  for (const family of distinct(run.datasets.map(d => d.family)).sort()) form.family.add(new Option(family, family));
  const tick = (title, properties) => element("label", {},
    element("input", {type: "checkbox", defaultChecked: true, ...properties}), " ", title);
  for (const group of distinct(run.algorithms.map(a => a.group))) {
    const ticks = run.algorithms.flatMap((a, value) => a.group === group ? [tick(a.title, {name: "algorithm", value})] : []);
    const oninput = ({target}) => ticks.forEach(label => label.control.checked = target.checked);
    form.querySelector("details").append(
      element("fieldset", {}, element("legend", {}, tick(group || "All", {oninput})), ...ticks));
  }
}

function choices() {
  const asked = new FormData(form), name = asked.get("dataset").trim().toLowerCase();
  const isWanted = ({title, family, imbalance_ratio: ratio}) => title.toLowerCase().includes(name)
    && ["", family].includes(asked.get("family"))
    && ratio >= Number(asked.get("lowest")) && ratio <= Number(asked.get("highest") || Infinity);
  return {
    metric: asked.get("metric"),
    datasets: [...run.datasets.keys()].filter(d => isWanted(run.datasets[d])),
    algorithms: asked.getAll("algorithm").map(Number).sort((a, b) => a - b),
  };
}

// A row for each chosen algorithm, best first. One that cannot be ranked has NaN for its numbers.
function standings({metric, datasets, algorithms}) {
  const {values} = run.measures[metric], sign = run.metrics[metric].higher_is_better ? 1 : -1;
  const block = complete(values, datasets, algorithms);
  const families = distinct(block.datasets.map(d => run.datasets[d].family))
    .map(family => block.datasets.filter(d => run.datasets[d].family === family));
  const ranks = meanRanks(values, families, block.algorithms, sign);
  const rows = algorithms.map(place => {
    const rank = ranks[block.algorithms.indexOf(place)] ?? NaN;
    const means = Object.fromEntries(Object.entries(run.measures).map(
      ([name, measure]) => [name, isNaN(rank) ? NaN : overallMean(measure.values, families, place)]));
    return {...run.algorithms[place], place, rank, means};
  });
  rows.sort((a, b) => isNaN(a.rank) - isNaN(b.rank) || a.rank - b.rank || sign * (b.means[metric] - a.means[metric]));
  return {rows, datasets: block.datasets, families};
}

function showTable(metric, rows) {
  const text = (tag, content) => element(tag, {className: "t"}, content);
  const number = (value, digits) => {
    const cell = element("td", {}, written(value, digits));
    if (!isNaN(value)) cell.dataset.v = value;
    return cell;
  };
  const names = distinct([metric, ...run.columns]), grouped = run.algorithms.some(a => a.group);
  const titles = [run.rankTitle, ...names.map(name => run.measures[name].title)];
  const table = explorer.querySelector("table"), span = title => element("span", {}, title);
  table.tHead.rows[0].replaceChildren(
    text("th", span("Algorithm")), ...titles.map(title => element("th", {}, span(title))),
    ...grouped ? [text("th", span("Group"))] : []);
  table.tBodies[0].replaceChildren(...rows.map(row => element("tr", {},
    text("td", row.title), number(row.rank, 2),
    ...names.map(name => number(row.means[name], run.measures[name].digits)),
    ...grouped ? [text("td", row.group)] : [])));
  makeSortable(table);
}

// The note states the choices, so that a printed or downloaded table explains itself.
function showWords(chosen, {rows, datasets, families}) {
  const {title, higher_is_better: higherIsBetter} = run.metrics[chosen.metric];
  const filters = {"name has": form.dataset, "family": form.family, "imbalance ratio from": form.lowest, "imbalance ratio up to": form.highest};
  const limits = Object.entries(filters).filter(([, field]) => field.value).map(([name, field]) => `${name} ${field.value}`);
  const leftOut = [
    ...chosen.datasets.filter(d => !datasets.includes(d)).map(d => run.datasets[d].title),
    ...rows.filter(row => isNaN(row.rank)).map(row => row.title)];
  const scope = `${counted(datasets.length, "dataset", "datasets")} of ${run.datasets.length}, in ${counted(families.length, "family", "families")}`;
  explorer.querySelector("[role=status]").textContent = datasets.length
    ? `${rows[0].title} ${rows[1]?.rank === rows[0].rank ? "shares" : "has"} the best mean rank on ${title} over ${scope}.`
    : "No dataset and algorithm with results match these choices.";
  explorer.querySelector(".note").textContent = [
    `Means over ${scope}${limits.length ? ` (${limits.join("; ")})` : ""}.`,
    `Ranks are on ${title}${higherIsBetter ? "" : ", where lower is better"}, among the algorithms shown.`,
    datasets.length && leftOut.length ? `Left out, since fits failed or gave no value: ${leftOut.join(", ")}.` : "",
    run.note].filter(Boolean).join(" ");
}

function showCharts(metric, {rows, datasets}) {
  const ranked = rows.filter(row => !isNaN(row.rank)), {title, values} = run.measures[metric];
  const value = number => plain(`${title} ${written(number, 3)}`);
  const points = (x, y, text, marker) => ({x, y, text, marker, mode: "markers", hoverinfo: "text"});
  const means = (x, y) => points(x, y,
    ranked.map(row => `${plain(row.title)}<br>Mean ${value(row.means[metric])}`
      + (isNaN(row.means.fit_seconds) ? "" : `<br>${written(row.means.fit_seconds, 1)} ms a fit`)),
    {size: 11, symbol: ranked.map(row => row.symbol), color: ranked.map(row => row.fill),
     line: {width: 1.6, color: ranked.map(row => row.colour)}});
  const strips = ranked.map((row, height) => points(
    datasets.map(d => values[d][row.place]),
    datasets.map((_, i) => height + 0.5 * ((i + 0.5) / datasets.length - 0.5)),
    datasets.map(d => `${plain(run.datasets[d].title)}<br>${plain(row.title)}: ${value(values[d][row.place])}`),
    {size: 4, color: "#a0a7ae"}));
  const axis = (text, more) => ({title: {text: plain(text)}, automargin: true, fixedrange: true, zeroline: false, ...more});
  const draw = (id, traces, xaxis, yaxis) => Plotly.react(id, traces,
    {xaxis, yaxis, height: Math.max(280, 70 + 24 * ranked.length), margin: {t: 10, r: 10, b: 45, l: 50},
     showlegend: false, dragmode: false, hovermode: "closest", font: {size: 12, family: "sans-serif"}},
    {displayModeBar: false, responsive: true});
  const heights = [...ranked.keys()], scores = ranked.map(row => row.means[metric]);
  draw("by-dataset", [...strips, means(scores, heights)], axis(title),
    axis("", {tickvals: heights, ticktext: ranked.map(row => plain(row.title)), range: [ranked.length - 0.5, -0.5]}));
  // Reused results have no times.
  document.getElementById("by-time").parentNode.hidden = ranked.some(row => isNaN(row.means.fit_seconds));
  draw("by-time", [means(ranked.map(row => row.means.fit_seconds), scores)],
    axis("Mean fit time (ms)", {type: "log", dtick: 1}), axis(title));
}

function update() {
  const chosen = choices(), found = standings(chosen);
  showTable(chosen.metric, found.rows);
  showWords(chosen, found);
  const drawable = "Plotly" in window && found.datasets.length > 0;
  explorer.querySelector(".charts").hidden = !drawable;
  if (drawable) showCharts(chosen.metric, found);
}

async function unpackPlotly() {
  const packed = atob(document.getElementById("packed-plotly").textContent);
  const bytes = new Uint8Array(packed.length).map((_, i) => packed.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  document.head.append(element("script", {textContent: await new Response(stream).text()}));
}

for (const figure of explorer.querySelectorAll("figure")) {
  const chart = figure.firstElementChild;
  figure.querySelector(".tools").append(...["png", "svg"].map(format => button(format.toUpperCase(),
    () => Plotly.downloadImage(chart, {format, filename: fileName(`${form.metric.value} ${chart.id}`), width: 640, height: chart.offsetHeight, scale: 2}))));
}
fillForm();
Object.assign(form, {
  hidden: false,
  oninput: update,
  onreset: () => setTimeout(update),  // the fields are reset after the event
  onsubmit: event => event.preventDefault(),
});
update();
unpackPlotly().then(update);  // the table need not wait for the charts
