"use strict";

const description = JSON.parse(document.getElementById("description").textContent);

const bytes = (() => {
  const text = atob(document.getElementById("numbers").textContent);
  const result = new Uint8Array(text.length);
  for (let k = 0; k < text.length; ++k) result[k] = text.charCodeAt(k);
  return result.buffer;
})();

const numbers = (Type, [offset, count]) => new Type(bytes, offset, count);

// Strings among the children become text nodes, so no name is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function format(value, digits = 5) {
  if (!Number.isFinite(value)) return "none";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-3 || size >= 1e7) ? rounded.toExponential() : String(rounded);
}

// Enough digits to tell apart the marks on a scale from one value to the other.
function digitsFor(low, high) {
  const finer = Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high)) / Math.abs(high - low)));
  return Number.isFinite(finer) ? Math.min(Math.max(finer + 2, 4), 16) : 4;
}

function axis(label, options = {}, rounding = 1e-11) {
  return {
    type: "linear",
    title: { display: Boolean(label), text: label },
    grid: { color: "#eef0f3" },
    ticks: {
      callback: (value, _, ticks) => format(value, digitsFor(ticks[0].value, ticks.at(-1).value)),
      maxTicksLimit: 7, maxRotation: 0, includeBounds: false,
    },
    // What is constant but for rounding is drawn flat.
    afterDataLimits(scale) {
      const size = Math.abs(scale.max);
      if (scale.max - scale.min < rounding * size) Object.assign(scale, { min: scale.min - size / 20, max: scale.max + size / 20 });
    },
    ...options,
  };
}

Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, color: "#44505e" });
Chart.defaults.font.family = "system-ui, sans-serif";
