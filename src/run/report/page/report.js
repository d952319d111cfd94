
const RELOAD_MS = 5000;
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

function addChart(chart) {
  const { section: title, title: heading, curves, all_curves: all } = chart;
  const band = curves.some((curve) => curve.band) ? ": median, and P10 to P90" : "";
  addPlot(title, heading + band + (curves.length < all ? `, ${curves.length} of ${all}` : ""), chartConfiguration(chart));
}

function progressOf({ figures: { share_done: share } }) {
  const done = share === undefined ? [] : [element("progress", { value: share }), ` ${Math.floor(100 * share)}% is done. `];
  return element("p", { id: "progress" }, ...done,
    `This page was written at ${document.lastModified.slice(-8)}, and reloads by itself. Any maps come at the end.`);
}

function addHeader(run) {
  const name = run.input.split("/").pop();
  document.title = `${name} - Fluvia ${run.solver}`;
  const where = `${run.device} (${run.device_description})`;
  document.body.append(
    element("h1", {}, name),
    element("p", {}, element("span", { className: `status ${run.status}` }, run.status),
      `fluvia ${run.solver} ${run.version}, ${format(run.wall_seconds, 3)} s on ${where}`),
    run.status === "running" ? progressOf(run) : "",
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

function addFooter(charts) {
  const omitted = charts.all - charts.shown.length;
  const libraries = `Chart.js ${Chart.version}${window.THREE ? ` and three.js r${THREE.REVISION}` : ""}`;
  document.body.append(element("p", { className: "remark", id: "end" },
    `${omitted > 0 ? `${omitted} more charts are left out. ` : ""}Long tables are thinned out. Drawn with ${libraries}.`));
}

function showRun({ run, charts, tables, atlas, solid, time_line: timeLine }) {
  const running = run.status === "running";
  const inSection = (title) => charts.shown.filter((chart) => chart.section === title);
  addHeader(run);
  if (running && inSection("Convergence").length > 0) section("Convergence");
  if (atlas) addAtlas(section("Map", ""), atlas);
  if (solid) addSolid(section("3D", ""), solid, atlas, run.solver === "reservoir");
  if (timeLine) addTimeLine(section("Time line", ""), timeLine);
  for (const { section: title, title: heading, rows } of tables) {
    section(title, title === "Fit" ? "cards" : "findings");
    addTable(title, heading, rows);
  }
  charts.shown.filter((chart) => chart.section !== "Balance").forEach(addChart);
  if (!running) addTable("Balance", "At the end", Object.entries(run.figures).map(([name, figure]) => [spaced(name), format(figure, 3)]));
  inSection("Balance").forEach(addChart);
  addRun(run);
  addFooter(charts);
  // A page with maps is one that was asked for, and a reload would reset them. A notebook holds a copy.
  if (running && !atlas && location.protocol !== "about:") setTimeout(() => location.reload(), RELOAD_MS);
  else document.getElementById("progress")?.remove();
}

// A column for each run. Of the settings, only those that differ have a row.
function comparedRows(names, runs) {
  const rowsOf = (part, text) => [...new Set(runs.flatMap((run) => Object.keys(run[part])))].map(
    (key) => [part === "settings" ? key : spaced(key), ...runs.map((run) => (key in run[part] ? text(run[part][key]) : "–"))]);
  const row = (name, text) => [name, ...runs.map(text)];
  return [
    ["", ...names], row("input", (run) => run.input.split("/").pop()), row("status", (run) => run.status),
    row("program", (run) => `fluvia ${run.solver} ${run.version}`), row("device", (run) => run.device),
    row("seconds", (run) => format(run.wall_seconds, 3)),
    ...rowsOf("settings", String).filter(([, ...values]) => new Set(values).size > 1),
    ...rowsOf("figures", (figure) => format(figure, 3)), ...rowsOf("counts", String)];
}

function showComparison({ names, runs, charts }) {
  document.title = `${names.join(", ")} - Fluvia`;
  document.body.append(element("h1", {}, `Comparison of ${names.join(", ")}`), navigation);
  charts.shown.forEach(addChart);
  section("Runs", "findings");
  addTable("Runs", "Settings, figures and counts", comparedRows(names, runs));
  addFooter(charts);
}

// A notebook asks for the 3D view alone by the name of its frame.
function showSolidAlone({ run, atlas, solid }) {
  document.body.className = "alone";
  if (solid) addSolid(document.body, solid, atlas, run.solver === "reservoir");
  else document.body.append("This run has written no fields in the cells of a volume.");
}

if (description.runs) showComparison(description);
else if (window.name === "fluvia-3d") showSolidAlone(description);
else showRun(description);
