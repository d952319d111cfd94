
const NOTHING = 65535;
const SCALE_WIDTH = 96;
const MOST_WELL_NAMES = 60;

// Samples of viridis (van der Walt and Smith) and of a map from blue to red, for fields of both signs.
const RISING = [[68, 1, 84], [71, 45, 123], [59, 82, 139], [44, 114, 142], [33, 145, 140], [40, 174, 128],
  [94, 201, 98], [173, 220, 48], [253, 231, 37]];
const DIVERGING = [[30, 70, 150], [115, 160, 215], [243, 243, 243], [230, 135, 105], [165, 25, 40]];

function colourAt(colours, share) {
  const place = Math.min(Math.max(share, 0), 1) * (colours.length - 1);
  const k = Math.min(Math.floor(place), colours.length - 2);
  return colours[k].map((low, c) => low + (place - k) * (colours[k + 1][c] - low));
}

// For each pixel, its place among the values of a frame, or -1.
function placesOf(view) {
  const runs = numbers(Uint16Array, view.runs);
  const places = new Int32Array(view.width * view.height);
  for (let k = 0, at = 0; k < runs.length; at += runs[k], k += 2) {
    places.fill(runs[k + 1] === NOTHING ? -1 : view.first + runs[k + 1], at, at + runs[k]);
  }
  return places;
}

function valuesOf({ codes, low, high, log }) {
  return Float64Array.from(numbers(Uint16Array, codes), (code) => {
    const share = code === NOTHING ? NaN : code / (NOTHING - 1);
    return log ? low * (high / low) ** share : low + share * (high - low);
  });
}

function scaleOf(frames, log) {
  const filled = frames.filter((frame) => frame.low !== null);
  let low = Math.min(...filled.map((frame) => frame.low));
  let high = Math.max(...filled.map((frame) => frame.high));
  if (log && high > 0) {
    low = low > 0 ? low : high * 1e-4;
    const span = Math.log(high / low);
    return { colours: RISING, share: (value) => (value > low ? Math.log(value / low) / span : 0), at: (s) => low * Math.exp(s * span) };
  }
  const signed = low < -0.1 * high && high > -0.1 * low;
  if (signed) [low, high] = [Math.min(low, -high), Math.max(high, -low)];
  return { colours: signed ? DIVERGING : RISING, share: (value) => (value - low) / (high - low || 1), at: (s) => low + s * (high - low) };
}

function imageOf(view, places, values, scale) {
  const image = new ImageData(view.width, view.height);
  const palette = Array.from({ length: 256 }, (_, k) => [...colourAt(scale.colours, k / 255), 255]);
  places.forEach((place, pixel) => {
    if (place < 0) return;
    const row = view.height - 1 - Math.floor(pixel / view.width);
    const shade = Math.round(255 * Math.min(Math.max(scale.share(values[place]), 0), 1));
    image.data.set(Number.isNaN(values[place]) ? [226, 229, 233, 255] : palette[shade], 4 * (row * view.width + pixel % view.width));
  });
  const canvas = element("canvas", { width: view.width, height: view.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function drawScale({ ctx, chartArea: { right, top, height } }, scale) {
  const gradient = ctx.createLinearGradient(0, top + height, 0, top);
  scale.colours.forEach((colour, k) => gradient.addColorStop(k / (scale.colours.length - 1), `rgb(${colour})`));
  ctx.fillStyle = gradient;
  ctx.fillRect(right + 14, top, 14, height);
  Object.assign(ctx, { fillStyle: Chart.defaults.color, font: "12px system-ui, sans-serif", textAlign: "left", textBaseline: "middle" });
  for (let k = 0; k <= 4; ++k) ctx.fillText(format(scale.at(k / 4), digitsFor(scale.at(0), scale.at(1))), right + 33, top + height * (1 - k / 4));
}

const wellColour = (injects) => (injects ? "#0b57d0" : "#c9211e");

// A well is its path, with a mark at the heel: a triangle for an injector and a disc for a producer.
function drawWells({ ctx, scales, chartArea }, view, wells) {
  const [across, up] = view.axes;
  Object.assign(ctx, { font: "600 12px system-ui, sans-serif", textBaseline: "middle", lineJoin: "round" });
  for (const { name, injects, points } of view.wells.map((number) => wells[number])) {
    const places = numbers(Float64Array, points);
    const pixel = (k) => [scales.x.getPixelForValue(places[k + across]), scales.y.getPixelForValue(places[k + up])];
    const [x, y] = pixel(0);
    const [path, mark] = [new Path2D(), new Path2D(injects ? `M${x - 6} ${y - 5}h12l-6 11z` : "")];
    for (let k = 0; k < places.length; k += 3) path.lineTo(...pixel(k));
    if (!injects) mark.arc(x, y, 4.5, 0, 2 * Math.PI);
    Object.assign(ctx, { strokeStyle: "#fff", lineWidth: 4 }).stroke(path);
    Object.assign(ctx, { strokeStyle: wellColour(injects), lineWidth: 2 }).stroke(path);
    Object.assign(ctx, { strokeStyle: "#fff", lineWidth: 3, fillStyle: wellColour(injects) }).stroke(mark);
    ctx.fill(mark);
    if (view.wells.length > MOST_WELL_NAMES) continue;
    const toLeft = x + 9 + ctx.measureText(name).width > chartArea.right;
    ctx.textAlign = toLeft ? "right" : "left";
    ctx.strokeText(name, x + (toLeft ? -9 : 9), y);
    Object.assign(ctx, { fillStyle: "#1d2733" }).fillText(name, x + (toLeft ? -9 : 9), y);
  }
}

// Chart.js draws the axes. Its padding grows until they have one scale.
function drawMap(canvas, view, image, scale, wells) {
  const picture = {
    id: "picture",
    afterDraw(chart) {
      const { left, top, width, height } = chart.chartArea;
      chart.ctx.save();
      chart.ctx.imageSmoothingEnabled = width < view.width;
      chart.ctx.drawImage(image, left, top, width, height);
      drawScale(chart, scale);
      drawWells(chart, view, wells);
      chart.ctx.restore();
    },
  };
  const bounds = (min, max) => ({ min, max, grid: { drawOnChartArea: false } });
  const chart = new Chart(canvas, {
    type: "scatter",
    plugins: [picture],
    options: {
      events: [],
      layout: { padding: { right: SCALE_WIDTH, top: 8 } },
      scales: { x: axis(view.x_label, bounds(view.left, view.right)), y: axis(view.y_label, bounds(view.bottom, view.top)) },
    },
  });
  if (view.stretched) return chart;
  const { width, height } = chart.chartArea;
  const aspect = (view.right - view.left) / (view.top - view.bottom);
  const [spareX, spareY] = [Math.max(width - height * aspect, 0) / 2, Math.max(height - width / aspect, 0) / 2];
  chart.options.layout.padding = { left: spareX, right: SCALE_WIDTH + spareX, top: 8 + spareY, bottom: spareY };
  chart.update();
  return chart;
}

function drawProfile(canvas, view, places, values, label, scale, log) {
  const data = Array.from(places, (place, k) => ({
    x: view.left + (k + 0.5) / view.width * (view.right - view.left),
    y: place < 0 ? NaN : values[place],
  }));
  return new Chart(canvas, {
    type: "line",
    data: { datasets: [{ data, borderColor: "#1f63a8", borderWidth: 1.5, pointRadius: 0 }] },
    options: {
      events: [],
      plugins: { legend: { display: false } },
      scales: {
        x: axis(view.x_label, { min: view.left, max: view.right }),
        y: axis(label, { type: log ? "logarithmic" : "linear", suggestedMin: scale.at(0), suggestedMax: scale.at(1) }),
      },
    },
  });
}

function addAtlas(parent, atlas) {
  const { views, fields, wells } = atlas;
  const choice = (id, items) => element("select", { id, ariaLabel: id }, ...items.map((item) => element("option", {}, item)));
  const fieldChoice = choice("field", fields.map((field) => field.label));
  const viewChoice = Object.assign(choice("view", views.map((view) => view.name)), { hidden: views.length === 1 });
  const slider = element("input", { id: "time", type: "range", ariaLabel: "time", min: 0, max: 1, value: 1 });
  const [log, ownRange] = ["log", "own-range"].map((id) => element("input", { id, type: "checkbox" }));
  const [time, reading] = ["now", "reading"].map((id) => element("output", { id }));
  const canvas = element("canvas", { id: "map" });
  const remark = element("span", {});
  parent.append(element("div", { className: "card" },
    element("div", { className: "controls" }, fieldChoice, viewChoice, slider, time,
      element("label", {}, log, " logarithmic"), element("label", {}, ownRange, " range of this time")),
    element("div", { className: "plot map" }, canvas),
    element("p", { className: "remark" }, remark, " ", reading)));

  let chart;
  function draw() {
    const [field, view] = [fields[fieldChoice.selectedIndex], views[viewChoice.selectedIndex]];
    const frame = field.frames[slider.value];
    const [places, values] = [placesOf(view), valuesOf(frame)];
    const scale = scaleOf(ownRange.checked ? [frame] : field.frames, log.checked);
    time.value = frameTime(frame, atlas);
    remark.textContent = (field.frames.length < field.all_frames ? `${field.frames.length} of ${field.all_frames} times are shown. ` : "") +
      (view.reduced ? "The picture is coarser than the grid. " : "") + (view.wells.length > 0 ? "Discs are producers, and triangles injectors. " : "") +
      "The result files hold all values.";
    chart?.destroy();
    chart = view.height === 1 ? drawProfile(canvas, view, places, values, field.label, scale, log.checked)
      : drawMap(canvas, view, imageOf(view, places, values, scale), scale, wells);
    canvas.onmousemove = ({ offsetX, offsetY }) => {
      const [x, y] = [chart.scales.x.getValueForPixel(offsetX), chart.scales.y.getValueForPixel(offsetY)];
      const column = Math.floor((x - view.left) / (view.right - view.left) * view.width);
      const row = view.height === 1 ? 0 : Math.floor((y - view.bottom) / (view.top - view.bottom) * view.height);
      const place = column >= 0 && column < view.width ? places[row * view.width + column] : -1;
      reading.value = place >= 0 ? `Under the pointer: ${field.label} = ${format(values[place], digitsFor(scale.at(0), scale.at(1)))}` : "";
    };
  }
  function chooseField() {
    const { frames } = fields[fieldChoice.selectedIndex];
    const share = slider.max > 0 ? slider.value / slider.max : 1;
    Object.assign(slider, { max: frames.length - 1, disabled: frames.length === 1 });
    slider.value = Math.round(share * slider.max);
    log.checked = frames.every((frame) => frame.log);
    draw();
  }
  fieldChoice.oninput = chooseField;
  for (const control of [viewChoice, slider, log, ownRange]) control.oninput = draw;
  addEventListener("resize", draw);
  chooseField();
}
