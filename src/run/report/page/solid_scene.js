
const CELL_VERTEX_SHADER = `
  attribute vec4 mark;
  varying vec3 vMark;
  varying vec3 vPlace;
  void main() {
    vMark = mark.xyz;
    vPlace = (modelViewMatrix * vec4(position, 1.0)).xyz;
    gl_Position = projectionMatrix * vec4(vPlace, 1.0);
  }`;

// A face is lit from the eye. Its edges are darker, unless it is only a few pixels wide.
const CELL_FRAGMENT_SHADER = `
  uniform sampler2D palette;
  varying vec3 vMark;
  varying vec3 vPlace;
  void main() {
    vec3 colour = texture2D(palette, vec2((vMark.x + 0.5) / 256.0, 0.5)).rgb;
    vec3 normal = normalize(cross(dFdx(vPlace), dFdy(vPlace)));
    float light = 0.72 + 0.28 * abs(dot(normal, normalize(vec3(0.2, 0.6, 0.8))));
    vec2 pixel = fwidth(vMark.yz);
    vec2 edge = (1.0 - smoothstep(vec2(0.0), pixel + 1e-6, min(vMark.yz, 1.0 - vMark.yz))) * (1.0 - smoothstep(0.1, 0.3, pixel));
    gl_FragColor = vec4(colour * light * (1.0 - 0.3 * max(edge.x, edge.y)), 1.0);
  }`;

// Draws cells and wells with three.js. Places are those of the cells' coordinates, from 0 to 65535 on each axis.
class SolidScene {
  constructor(frame, canvas, solid, wells) {
    this.frame = frame;
    this.size = solid.high.map((high, k) => high - solid.low[k]);
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.setClearColor("#fff");
    this.camera = new THREE.PerspectiveCamera(25, 1, 0.02, 30);
    this.camera.up.set(0, 0, 1);
    this.camera.position.set(-0.67, -1.5, 1.05);
    new THREE.OrbitControls(this.camera, canvas).addEventListener("change", () => this.render());

    this.palette = new THREE.DataTexture(new Uint8Array(4 * 256), 256, 1, THREE.RGBAFormat);
    this.cells = new THREE.Mesh(new THREE.BufferGeometry(), new THREE.ShaderMaterial({
      vertexShader: CELL_VERTEX_SHADER, fragmentShader: CELL_FRAGMENT_SHADER, side: THREE.DoubleSide,
      uniforms: { palette: { value: this.palette } }, extensions: { derivatives: true },
    }));
    this.cells.frustumCulled = false;
    const box = new THREE.Box3(new THREE.Vector3(), new THREE.Vector3(65535, 65535, 65535));
    this.model = new THREE.Group().add(this.cells, new THREE.Box3Helper(box, new THREE.Color("#c5ccd4")));
    this.wells = new THREE.Group();
    this.labels = [];
    for (const well of wells) this.addWell(well, solid.low, wells.length <= MOST_WELL_NAMES);
    this.scene = new THREE.Scene().add(this.model.add(this.wells));
    addEventListener("resize", () => this.render());
  }

  // A well rises from its heel to above the grid. Where cells hide it, it is faint.
  addWell({ name, injects, points }, low, named) {
    const places = numbers(Float64Array, points).map((value, k) => 65535 * (value - low[k % 3]) / (this.size[k % 3] || 1));
    const head = new THREE.Vector3(places[0], places[1], 1.35 * 65535);
    const path = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute([...head.toArray(), ...places], 3));
    const connections = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(places, 3));
    const color = wellColour(injects);
    this.wells.add(new THREE.Line(path, new THREE.LineBasicMaterial({ color })),
      new THREE.Line(path, new THREE.LineBasicMaterial({ color, depthTest: false, transparent: true, opacity: 0.35 })),
      new THREE.Points(connections, new THREE.PointsMaterial({ color, size: 4, sizeAttenuation: false })));
    if (!named) return;
    const label = element("span", { className: "well" }, name);
    label.style.color = color;
    this.frame.append(label);
    this.labels.push({ label, head });
  }

  // `colours` has red, green, blue and alpha for each code.
  setSurface({ positions, marks, triangles }, colours) {
    this.cells.geometry.dispose();
    this.cells.geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(positions, 3))
      .setAttribute("mark", new THREE.BufferAttribute(marks, 4));
    this.cells.geometry.setIndex(new THREE.BufferAttribute(triangles, 1));
    this.palette.image.data.set(colours);
    this.palette.needsUpdate = true;
  }

  setStretch(stretch) {
    const size = new THREE.Vector3(this.size[0], this.size[1], stretch * this.size[2]).normalize().addScalar(1e-9);
    size.divideScalar(1 + 0.3 * size.z);  // The canvas has less room for a tall model.
    this.model.scale.copy(size).divideScalar(65535);
    this.model.position.copy(size).multiplyScalar(-0.5);
  }

  render() {
    const { clientWidth: width, clientHeight: height } = this.frame;
    if (this.drawnSize !== `${width} ${height}`) this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    this.drawnSize = `${width} ${height}`;
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
    for (const { label, head } of this.labels) {
      const { x, y, z } = this.model.localToWorld(head.clone()).project(this.camera);
      label.hidden = !this.wells.visible || z > 1;
      Object.assign(label.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
    }
  }
}
