
const ACTIVITY_COLOURS = { produces: "#2c9457", injects: "#1f63a8", "does not flow": "#b5bdc7" };

// A row for each well and action, with a bar while a well is open and a mark for each event.
function addTimeLine(parent, { start, from, to, lanes, all_lanes: all }) {
  const bars = Object.entries(ACTIVITY_COLOURS).map(([activity, colour]) => ({
    label: activity, showLine: true, borderWidth: 9, pointRadius: 0, borderColor: colour, backgroundColor: colour,
    data: lanes.flatMap(({ name, spans }, y) => spans.filter((span) => span[2] === activity).flatMap(([first, last]) => [
      { x: first, y, text: `${name} ${activity} from` }, { x: last, y, text: `${name} ${activity} until` }, { x: last, y: NaN }])),
  }));
  const marks = {
    label: "closure, test or action", pointStyle: "rectRot", pointRadius: 6, backgroundColor: "#c9353b", borderColor: "#fff",
    clip: false, data: lanes.flatMap(({ events }, y) => events.map(([day, note]) => ({ x: Math.max(day, from), y, note }))),
  };
  const label = ({ raw }) => raw.note ?? `${raw.text} ${start === null ? `day ${format(raw.x)}` : dateText(start, raw.x)}`;
  const canvas = element("canvas", { role: "img", ariaLabel: "Time line" });
  const plot = element("div", { className: "plot" }, canvas);
  plot.style.height = `${80 + 20 * lanes.length}px`;
  const remark = (lanes.length < all ? `${lanes.length} of ${all} wells and actions are shown. ` : "") +
    (lanes.every(({ whole }) => whole) ? "" : "Rows that change very often are thinned out. ") +
    "A bar shows what a well did at the end of each report step.";
  parent.append(element("div", { className: "card" }, plot, element("p", { className: "remark" }, remark)));
  new Chart(canvas, {
    type: "scatter",
    data: { datasets: [marks, ...bars].filter(({ data }) => data.length > 0) },
    options: {
      interaction: { mode: "nearest", intersect: false },
      scales: {
        x: timeAxis(start, "time (days)", { min: from, max: to }),
        y: {
          min: -0.7, max: lanes.length - 0.3, reverse: true, grid: { color: "#eef0f3" },
          afterBuildTicks(scale) { scale.ticks = lanes.map((_, value) => ({ value })); },
          ticks: { autoSkip: false, callback: (value) => lanes[value].name },
        },
      },
      plugins: { legend: { position: "bottom", labels: { usePointStyle: true, boxHeight: 6, generateLabels: (chart) =>
        Chart.defaults.plugins.legend.labels.generateLabels(chart).map((item) => ({ ...item, lineWidth: 0 })) } }, tooltip: { callbacks: { label } } },
    },
  });
}
