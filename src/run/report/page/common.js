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

function axis(label, options = {}) {
  return {
    type: "linear",
    title: { display: Boolean(label), text: label },
    grid: { color: "#eef0f3" },
    ticks: { callback: (value) => format(value, 13), maxTicksLimit: 7, maxRotation: 0, includeBounds: false },
    ...options,
  };
}

Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, color: "#44505e" });
Chart.defaults.font.family = "system-ui, sans-serif";
