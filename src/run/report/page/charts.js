
const PALETTE = ["#1f63a8", "#e0781b", "#2c9457", "#c9353b", "#7d55b5", "#8a5a44", "#d45fa8", "#66717e", "#a3a017", "#1aa7b8"];
const DASHES = [[], [6, 3], [2, 2], [9, 3, 2, 3], [12, 4], [2, 5], [6, 2, 2, 2, 2, 2], [4, 6], [14, 2, 4, 2], [1, 2]];

function pointsOf(place) {
  const pairs = numbers(Float64Array, place);
  return Array.from({ length: pairs.length / 2 }, (_, p) => ({ x: pairs[2 * p], y: pairs[2 * p + 1] }));
}

// The datasets of a curve: itself and, if it has a band, the two edges, which have no label.
function datasetsOf(curve, number, dots) {
  const data = pointsOf(curve.points);
  const colour = curve.family === "observed" ? "#1d2733" : PALETTE[number % PALETTE.length];
  const dotted = dots || curve.marks || curve.name === "measured";
  const isGap = (k) => !Number.isFinite(data[k]?.y);
  const line = {
    label: curve.name, data, showLine: !dotted, borderColor: colour, backgroundColor: colour, borderWidth: dotted ? 0 : 1.6,
    borderDash: DASHES[curve.dashes || Math.floor(number / PALETTE.length)], pointStyle: "circle",
    pointRadius: dotted ? 2.2 : data.map((_, k) => (isGap(k - 1) && isGap(k + 1) ? 2.2 : 0)),
  };
  if (!curve.band) return [line];
  const edge = (place, edgeName, fill) => ({
    label: "", edge: `${curve.name}, ${edgeName}`, data: pointsOf(place), showLine: true, borderWidth: 0, pointRadius: 0, fill, backgroundColor: `${colour}30`,
  });
  return [line, edge(curve.band[0], "P10", false), edge(curve.band[1], "P90", "-1")];
}

// A legend shows a line with its dashes, or a dot.
function legendLabels(chart) {
  return chart.data.datasets.flatMap((set, datasetIndex) => (set.label ? [{
    text: set.label, datasetIndex, hidden: !chart.isDatasetVisible(datasetIndex), fontColor: Chart.defaults.color,
    pointStyle: set.showLine ? "line" : "circle", fillStyle: set.borderColor, strokeStyle: set.borderColor,
    lineWidth: set.showLine ? 2 : 0, lineDash: set.borderDash,
  }] : []));
}

// A click in the legend hides a curve with its band.
function toggleCurve(_, { datasetIndex }, { chart }) {
  const visible = !chart.isDatasetVisible(datasetIndex);
  let k = datasetIndex;
  do chart.setDatasetVisibility(k++, visible); while (chart.data.datasets[k]?.edge);
  chart.update();
}

const familiesOfPage = [];

// The number of each curve's colour. A family keeps its own on the whole page, unless two in a chart would share one.
function colourNumbers(curves) {
  const keys = curves.map(({ family }, k) => family || k);
  const families = [...new Set(keys)];
  if (curves.every(({ name }) => name === "" || name === "observed")) return keys.map((key) => families.indexOf(key));
  familiesOfPage.push(...families.filter((key) => typeof key === "string" && !familiesOfPage.includes(key)));
  const kept = families.map((key) => familiesOfPage.indexOf(key) % PALETTE.length);
  const differ = !kept.includes(-1) && new Set(kept).size === kept.length;
  return keys.map((key) => (differ ? kept[families.indexOf(key)] : families.indexOf(key)));
}

function chartConfiguration({ section, title, x_label: xLabel, start, dots, from_zero: fromZero, curves }) {
  const colours = colourNumbers(curves);
  const datasets = curves.flatMap((curve, k) => datasetsOf(curve, colours[k], dots));
  // Newton's method leaves more noise in a volume than rounding does.
  const rounding = section === "In place" ? 1e-7 : undefined;
  const xs = datasets.flatMap(({ data }) => data.map(({ x }) => x)).filter(Number.isFinite).sort((a, b) => a - b);
  const spansDecades = dots && xs[0] > 0 && xs[xs.length >> 1] < xs.at(-1) / 10;
  // A gap at either end belongs to the axis too.
  const range = spansDecades ? { type: "logarithmic" } : { bounds: "ticks", suggestedMin: xs[0], suggestedMax: xs.at(-1) };
  const when = (x) => (start === null ? format(x) : dateText(start, x));
  const label = ({ dataset, parsed }) => `${dataset.edge ?? dataset.label} ${when(parsed.x)}: ${format(parsed.y)}`;
  return {
    type: "scatter",
    data: { datasets },
    options: {
      interaction: { mode: "nearest", intersect: false },
      scales: { x: timeAxis(start, xLabel, range), y: axis("", { beginAtZero: fromZero }, rounding) },
      plugins: {
        legend: {
          display: curves.some(({ name }) => name && name !== title), position: "bottom", onClick: toggleCurve,
          labels: { usePointStyle: true, boxWidth: 18, boxHeight: 4, pointStyleWidth: curves.some(({ dashes }) => dashes) ? 18 : 7, padding: 8, generateLabels: legendLabels },
        },
        tooltip: { callbacks: { label } },
      },
    },
  };
}
