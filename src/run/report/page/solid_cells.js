
// The cells of the 3D view: which of them are shown, and which of their faces can be seen.

const NO_VALUE = 255;
const SLABS = 100;  // Along each axis of a grid that has no I, J and K.
// The corners of each face of a hexahedron, in VTK's order.
const FACES = [[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]];

// Undoes `packed` of solid.cpp.
async function unpacked(Type, place) {
  const stream = new Blob([numbers(Uint8Array, place)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const values = new Type(planes.length / Type.BYTES_PER_ELEMENT);
  for (let byte = 0, at = 0; at < planes.length; ++byte) {
    for (let k = 0; k < values.length; ++k) values[k] |= planes[at++] << (8 * byte);
  }
  for (let k = 1; k < values.length; ++k) values[k] += values[k - 1];
  return values;
}

// For face f of cell c, at 6 c + f, the cell that has a face with the same points, or -1.
function neighboursOf(corners, points) {
  const count = corners[0].length;
  const neighbours = new Int32Array(6 * count).fill(-1);
  // Faces wait for their partner in a list for their lowest point. The highest and the sum tell them apart.
  const [waiting, next] = [new Int32Array(points).fill(-1), new Int32Array(6 * count)];
  const [highest, sums] = [new Int32Array(6 * count), new Int32Array(6 * count)];
  const faces = FACES.map((face) => face.map((corner) => corners[corner]));
  for (let face = 0; face < 6 * count; ++face) {
    const cell = (face / 6) | 0, of = faces[face % 6];
    const a = of[0][cell], b = of[1][cell], c = of[2][cell], d = of[3][cell];
    const low = Math.min(a, b, c, d);
    highest[face] = Math.max(a, b, c, d);
    sums[face] = (a === b ? 0 : a) + (b === c ? 0 : b) + (c === d ? 0 : c) + (d === a ? 0 : d);
    let before = -1, other = waiting[low];
    while (other >= 0 && (highest[other] !== highest[face] || sums[other] !== sums[face] || ((other / 6) | 0) === cell)) {
      before = other;
      other = next[other];
    }
    if (other < 0) {
      next[face] = waiting[low];
      waiting[low] = face;
      continue;
    }
    if (before < 0) waiting[low] = next[other];
    else next[before] = next[other];
    neighbours[face] = (other / 6) | 0;
    neighbours[other] = cell;
  }
  return neighbours;
}

// The first and the last slab that each cell reaches along an axis, counting from 1.
function slabsOf(corners, coordinates) {
  const [first, last] = [new Uint8Array(corners[0].length), new Uint8Array(corners[0].length)];
  for (let cell = 0; cell < first.length; ++cell) {
    let low = 65535, high = 0;
    for (const corner of corners) {
      low = Math.min(low, coordinates[corner[cell]]);
      high = Math.max(high, coordinates[corner[cell]]);
    }
    first[cell] = Math.min(Math.round(low / 65535 * SLABS) + 1, SLABS);
    last[cell] = Math.max(Math.round(high / 65535 * SLABS), first[cell]);
  }
  return { first, last };
}

async function cellsOf(solid) {
  const all = (Type, places) => Promise.all(places.map((place) => unpacked(Type, place)));
  const [coordinates, corners, indices] = await Promise.all([
    all(Uint16Array, solid.coordinates), all(Int32Array, solid.corners), all(Int32Array, solid.indices)]);
  const axes = [0, 1, 2].map((k) => {
    if (indices.length === 0) {
      const text = (slab) => format(solid.low[k] + (slab - 0.5) / SLABS * (solid.high[k] - solid.low[k]), 4);
      return { name: "xyz"[k], min: 1, max: SLABS, text, ...slabsOf(corners, coordinates[k]) };
    }
    const extreme = (pick) => indices[k].reduce((a, b) => pick(a, b));
    return { name: "IJK"[k], min: extreme(Math.min), max: extreme(Math.max), text: String, first: indices[k], last: indices[k] };
  });
  return { count: solid.cells, coordinates, corners, axes, neighbours: neighboursOf(corners, coordinates[0].length) };
}

// 1 for each cell whose code `passes` and that lies in all three ranges or, for slices, in any of them.
function chooseCells({ count, axes }, codes, passes, ranges, slices) {
  const met = new Uint8Array(count);
  axes.forEach(({ first, last, min, max }, k) => {
    const [from, to] = ranges[k];
    if (slices && min === max && axes.some((other) => other.min < other.max)) return;
    for (let cell = 0; cell < count; ++cell) met[cell] += last[cell] >= from && first[cell] <= to;
  });
  const needed = slices ? 1 : 3;
  for (let cell = 0; cell < count; ++cell) met[cell] = met[cell] >= needed && passes[codes[cell]];
  return met;
}

// The faces of the chosen cells that no other chosen cell hides. Each has four vertices.
function surfaceOf({ count, coordinates: [x, y, z], corners, neighbours }, chosen, codes) {
  const forEachFace = (visit) => {
    for (let cell = 0; cell < count; ++cell) {
      if (!chosen[cell]) continue;
      for (let face = 0; face < 6; ++face) {
        const other = neighbours[6 * cell + face];
        if (other < 0 || !chosen[other]) visit(cell, FACES[face]);
      }
    }
  };
  let faces = 0;
  forEachFace(() => ++faces);
  const positions = new Uint16Array(12 * faces);
  const marks = new Uint8Array(16 * faces);  // The code, and the vertex's place in its face.
  const triangles = new Uint32Array(6 * faces);
  let vertex = 0, at = 0;
  forEachFace((cell, face) => {
    for (const k of [0, 1, 2, 0, 2, 3]) triangles[at++] = vertex + k;
    for (let k = 0; k < 4; ++k, ++vertex) {
      const point = corners[face[k]][cell];
      positions[3 * vertex] = x[point];
      positions[3 * vertex + 1] = y[point];
      positions[3 * vertex + 2] = z[point];
      marks[4 * vertex] = codes[cell];
      marks[4 * vertex + 1] = k === 1 || k === 2;
      marks[4 * vertex + 2] = k >= 2;
    }
  });
  return { faces, positions, marks, triangles };
}
