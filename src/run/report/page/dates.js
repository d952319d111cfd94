
// Times are days from a start, which is itself in days since 1970.
const DAY_MS = 86400000;

const dateOf = (start, day) => new Date(Math.round((start + day) * 86400) * 1000);
const dateText = (start, day) => dateOf(start, day).toISOString().slice(0, 10);

// At most `most` + 1 round dates from one day to another: the firsts of years or of months, or else days.
function dateTicks(start, from, to, most) {
  const stride = (choices, span) => choices.find((choice) => span / choice <= most) ?? choices.at(-1);
  const ticks = [];
  const add = (day, letters) => day >= from - 1e-6 && day <= to + 1e-6 && ticks.push({ value: day, text: dateText(start, day).slice(0, letters) });
  if (to - from < 62) {
    const days = stride([1, 2, 7, 14, 28], to - from);
    for (let day = Math.ceil(start + from) - start; day <= to; day += days) add(day, 10);
    return ticks;
  }
  const months = stride([1, 2, 3, 6, ...[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000].map((years) => 12 * years)], (to - from) / 30.44);
  const monthOf = (day) => 12 * dateOf(start, day).getUTCFullYear() + dateOf(start, day).getUTCMonth();
  for (let month = Math.ceil(monthOf(from) / months) * months; month <= monthOf(to); month += months) {
    add(new Date(0).setUTCFullYear(0, month, 1) / DAY_MS - start, months < 12 ? 7 : 4);
  }
  return ticks;
}

// An axis of days, which shows dates if there is a start.
function timeAxis(start, label, options = {}) {
  if (start === null) return axis(label, options);
  return axis("", {
    ...options,
    bounds: "data",
    afterBuildTicks(scale) { scale.ticks = dateTicks(start, scale.min, scale.max, scale.chart.width > 700 ? 12 : 5.5); },
    ticks: { callback: (_, k, ticks) => ticks[k].text, maxRotation: 0 },
  });
}

// Says when a frame of a map or of the 3D view is.
function frameTime(frame, { start, time_label: label }) {
  if (!("time" in frame)) return "";
  const hasDate = start !== null && start + frame.time < 2932532;
  return hasDate ? `${dateText(start, frame.time)}, day ${format(frame.time, 7)}` : `${label}: ${format(frame.time, 7)}`;
}
