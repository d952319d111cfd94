
// The controls of the 3D view.

const THRESHOLD_STEPS = 100;
const STRETCHES = [1, 2, 5, 10, 20, 50, 100, 200, 500];

const rangeInput = (id, min, max, value) => element("input", { id, type: "range", ariaLabel: id.replaceAll("-", " "), min, max, value });

function valueOfCode({ low, high, log }, code) {
  const share = code / (NO_VALUE - 1);
  return log ? low * (high / low) ** share : low + share * (high - low);
}

// For each code of a frame, its colour and whether it lies between two shares of the scale.
function codeTables(frame, scale, from, to) {
  const [colours, passes] = [new Uint8Array(4 * 256), new Uint8Array(256)];
  for (let code = 0; code < NO_VALUE; ++code) {
    const share = Math.min(Math.max(scale.share(valueOfCode(frame, code)) || 0, 0), 1);
    colours.set([...colourAt(scale.colours, share), 255], 4 * code);
    passes[code] = share >= from && share <= to;
  }
  colours.set([226, 229, 233, 255], 4 * NO_VALUE);
  passes[NO_VALUE] = from === 0 && to === 1;
  return { colours, passes };
}

function showScale(legend, scale) {
  const bar = element("div", { className: "bar" });
  bar.style.background = `linear-gradient(to top, ${scale.colours.map((colour) => `rgb(${colour})`)})`;
  const digits = digitsFor(scale.at(0), scale.at(1));
  legend.replaceChildren(bar, element("div", { className: "marks" }, ...[4, 3, 2, 1, 0].map((k) => element("span", {}, format(scale.at(k / 4), digits)))));
}

// Two sliders for the ends of a range, and a third that takes their place for a slice.
function rangeControl(id, name, min, max) {
  const sliders = { from: min, to: max, at: Math.floor((min + max) / 2) };
  for (const end in sliders) sliders[end] = rangeInput(`solid-${id}-${end}`, min, max, sliders[end]);
  const shown = element("output", {});
  return {
    node: element("div", { className: "range", hidden: min === max }, element("span", {}, name), ...Object.values(sliders), shown),
    // Also brings the control's text up to date.
    read(slice, text) {
      sliders.from.hidden = sliders.to.hidden = slice;
      sliders.at.hidden = !slice;
      const ends = (slice ? [sliders.at, sliders.at] : [sliders.from, sliders.to]).map(({ value }) => Number(value)).sort((a, b) => a - b);
      shown.value = slice ? text(ends[0]) : `${text(ends[0])} to ${text(ends[1])}`;
      return ends;
    },
  };
}

// A reservoir is stretched until it is a tenth as high as it is wide.
function firstStretch({ low, high }, isReservoir) {
  const flatness = Math.max(high[0] - low[0], high[1] - low[1]) / (high[2] - low[2]);
  return isReservoir ? STRETCHES.find((stretch) => stretch >= flatness / 10) ?? 1 : 1;
}

async function startSolid(card, solid, atlas, isReservoir) {
  const { fields } = solid;
  const choice = (id, items) => element("select", { id, ariaLabel: id.replace("-", " ") }, ...items.map((item) => element("option", {}, item)));
  const canvas = element("canvas", { id: "solid" });
  const legend = element("div", { className: "scale" });
  const frame = element("div", { className: "solid" }, canvas, legend);
  if (!canvas.getContext("webgl", { antialias: true })) return card.replaceChildren("The 3D view needs a browser with WebGL.");
  const cells = await cellsOf(solid);

  const fieldChoice = choice("solid-field", fields.map((field) => field.label));
  const mode = choice("solid-mode", ["Block", "Slices"]);
  const stretch = choice("solid-stretch", STRETCHES.map((factor) => `z × ${factor}`));
  stretch.selectedIndex = STRETCHES.indexOf(firstStretch(solid, isReservoir));
  const slider = rangeInput("solid-time", 0, fields[0].frames.length - 1, fields[0].frames.length - 1);
  const wells = element("input", { id: "solid-wells", type: "checkbox", checked: true });
  const [time, count] = ["solid-now", "solid-count"].map((id) => element("output", { id }));
  const threshold = rangeControl("threshold", "Values", 0, THRESHOLD_STEPS);
  const ranges = cells.axes.map(({ name, min, max }) => rangeControl(name, name, min, max));
  const remark = element("span", {});
  card.replaceChildren(
    element("div", { className: "controls" }, fieldChoice, mode, stretch, slider, time, element("label", { hidden: atlas.wells.length === 0 }, wells, " wells")),
    element("div", { className: "ranges" }, threshold.node, ...ranges.map(({ node }) => node)),
    frame, element("p", { className: "remark" }, count, " ", remark));
  const scene = new SolidScene(frame, canvas, solid, atlas.wells);

  let loaded = {};
  async function draw() {
    const field = fields[fieldChoice.selectedIndex];
    const share = slider.max > 0 ? slider.value / slider.max : 1;
    Object.assign(slider, { max: field.frames.length - 1, disabled: field.frames.length === 1 });
    slider.value = Math.round(share * slider.max);
    const now = field.frames[slider.value];
    if (loaded.frame !== now) loaded = { frame: now, codes: await unpacked(Uint8Array, now.codes) };

    const scale = scaleOf(field.frames, field.frames.every(({ log }) => log));
    const digits = digitsFor(scale.at(0), scale.at(1));
    const shares = threshold.read(false, (step) => format(scale.at(step / THRESHOLD_STEPS), digits)).map((step) => step / THRESHOLD_STEPS);
    const { colours, passes } = codeTables(now, scale, ...shares);
    const slices = mode.value === "Slices";
    const chosen = chooseCells(cells, loaded.codes, passes, ranges.map((range, k) => range.read(slices, cells.axes[k].text)), slices);
    const surface = surfaceOf(cells, chosen, loaded.codes);
    scene.setSurface(surface, colours);
    scene.setStretch(STRETCHES[stretch.selectedIndex]);
    scene.wells.visible = wells.checked;
    scene.render();
    showScale(legend, scale);
    time.value = frameTime(now, atlas);
    count.value = `${chosen.reduce((sum, one) => sum + one, 0)} of ${cells.count} cells are shown.`;
    canvas.dataset.faces = surface.faces;
    remark.textContent = (field.frames.length < field.all_frames ? `The view holds ${field.frames.length} of ${field.all_frames} times. ` : "") +
      (fields.length < solid.all_fields ? `It holds ${fields.length} of ${solid.all_fields} fields. ` : "") +
      "Drag to turn, drag with the right button to move, and scroll to zoom.";
  }

  // While one picture is in the making, only the latest change of the controls waits.
  let stale = false;
  async function redraw() {
    stale = true;
    if (card.ariaBusy === "true") return;
    card.ariaBusy = "true";
    while (stale) {
      await new Promise((resume) => setTimeout(resume));
      stale = false;
      await draw();
    }
    card.ariaBusy = "false";
  }
  card.oninput = redraw;
  await redraw();
}

// A large grid takes a while to unpack, so that waits until the view is in sight.
function addSolid(parent, solid, atlas, isReservoir) {
  const card = element("div", { className: "card", id: "solid-card" });
  parent.append(card);
  if (!solid.fields) return card.append(`A grid of ${solid.cells} cells is too large for this page. ParaView opens the VTK files.`);
  card.append(element("div", { className: "solid waiting" }, "Unpacking the grid…"));
  new IntersectionObserver((entries, observer) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    startSolid(card, solid, atlas, isReservoir);
  }, { threshold: 0.15 }).observe(card);
}
