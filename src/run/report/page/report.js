
const PALETTE = ["#1f63a8", "#e0781b", "#2c9457", "#c9353b", "#7d55b5", "#8a5a44", "#d45fa8", "#66717e", "#a3a017", "#1aa7b8"];
const spaced = (name) => name.replaceAll("_", " ");

const navigation = element("nav", {});
const sections = new Map();

function section(title, className = "cards") {
  if (!sections.has(title)) {
    const id = `section-${sections.size}`;
    sections.set(title, element("div", { className }));
    navigation.append(element("a", { href: `#${id}` }, title), " ");
    document.body.append(element("h2", { id }, title), sections.get(title));
  }
  return sections.get(title);
}

function addCard(title, heading, ...content) {
  section(title).append(element("div", { className: "card" }, element("h3", {}, heading), ...content));
}

function addPlot(title, heading, configuration) {
  const canvas = element("canvas", { role: "img", ariaLabel: heading });
  addCard(title, heading, element("div", { className: "plot" }, canvas));
  new Chart(canvas, configuration);
}

function addTable(title, heading, rows) {
  const row = (cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, String(cell))));
  if (rows.length > 0) addCard(title, heading, element("table", {}, ...rows.map(row)));
}

function addChart({ section: title, title: heading, x_label: xLabel, dots, curves, all_curves: all }) {
  const datasets = curves.map(({ name, points }, k) => {
    const pairs = numbers(Float64Array, points);
    const data = Array.from({ length: pairs.length / 2 }, (_, p) => ({ x: pairs[2 * p], y: pairs[2 * p + 1] }));
    const colour = PALETTE[k % PALETTE.length];
    const dotted = dots || name === "measured";
    return {
      label: name, data, showLine: !dotted, borderColor: colour, backgroundColor: colour, borderWidth: dotted ? 0 : 1.6,
      borderDash: [[], [6, 3], [2, 2]][Math.floor(k / PALETTE.length)], pointRadius: dotted || data.length === 1 ? 2.2 : 0,
    };
  });
  const xs = dots ? datasets.flatMap(({ data }) => data.map(({ x }) => x)).sort((a, b) => a - b) : [];
  const spansDecades = xs[0] > 0 && xs[xs.length >> 1] < xs.at(-1) / 10;
  const label = ({ dataset, parsed }) => `${dataset.label} ${format(parsed.x)}: ${format(parsed.y)}`;
  addPlot(title, curves.length < all ? `${heading}, ${curves.length} of ${all}` : heading, {
    type: "scatter",
    data: { datasets },
    options: {
      interaction: { mode: "nearest", intersect: false },
      scales: { x: axis(xLabel, spansDecades ? { type: "logarithmic" } : { bounds: "ticks" }), y: axis("") },
      plugins: {
        legend: {
          display: curves.some(({ name }) => name && name !== heading), position: "bottom",
          labels: { boxWidth: 10, boxHeight: 2, padding: 6, filter: ({ text }) => text },
        },
        tooltip: { callbacks: { label } },
      },
    },
  });
}

function addHeader(run) {
  const name = run.input.split("/").pop();
  document.title = `${name} - Fluvia ${run.solver}`;
  const where = `${run.device} (${run.device_description})`;
  document.body.append(
    element("h1", {}, name),
    element("p", {}, element("span", { className: `status ${run.status}` }, run.status),
      `fluvia ${run.solver} ${run.version}, ${format(run.wall_seconds, 3)} s on ${where}`),
    element("p", { className: "error" }, run.error ?? ""),
    navigation);
}

function addRun(run) {
  const phases = Object.entries(run.seconds).filter(([, seconds]) => seconds > 0).sort((a, b) => b[1] - a[1]);
  addPlot("Run", "Time by phase", {
    type: "bar",
    data: {
      labels: phases.map(([phase]) => spaced(phase)),
      datasets: [{ data: phases.map(([, seconds]) => seconds), backgroundColor: PALETTE[0] }],
    },
    options: {
      indexAxis: "y",
      plugins: { legend: { display: false } },
      scales: { x: axis("seconds"), y: { grid: { display: false }, ticks: { autoSkip: false } } },
    },
  });
  addTable("Run", "Counts", [
    ...Object.entries(run.counts).map(([name, count]) => [spaced(name), count]),
    ["threads", run.threads], ["ranks", run.ranks], ["peak memory", `${format(run.peak_memory_bytes / 1e6, 3)} MB`]]);
  addTable("Run", "Settings", Object.entries(run.settings));
  addTable("Run", "Notes", run.notes.map((note) => [note]));
}

{
  const { run, charts, tables, atlas } = description;
  addHeader(run);
  if (atlas) addAtlas(section("Map", ""), atlas);
  for (const { section: title, title: heading, rows } of tables) {
    section(title, title === "Fit" ? "cards" : "findings");
    addTable(title, heading, rows);
  }
  const balances = charts.shown.filter((chart) => chart.section === "Balance");
  charts.shown.filter((chart) => !balances.includes(chart)).forEach(addChart);
  addTable("Balance", "At the end", Object.entries(run.figures).map(([name, figure]) => [spaced(name), format(figure, 3)]));
  balances.forEach(addChart);
  addRun(run);
  const omitted = charts.all - charts.shown.length;
  document.body.append(element("p", { className: "remark", id: "end" },
    `${omitted > 0 ? `${omitted} more charts are left out. ` : ""}Long tables are thinned out. Drawn with Chart.js ${Chart.version}.`));
}
