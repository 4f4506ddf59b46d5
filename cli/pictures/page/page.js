
// Plays the frames in the page's data. The address ends in #SCENE.STEP, so a step can be linked to.

/** @typedef {number | string | null} Tint A hue, "white", "black" or "#rrggbb". */
/** @typedef {[text: string, tint: Tint]} Cell */
/** @typedef {[row: number, column: number]} Place */
/** @typedef {[from: number, to: number]} Journey */
/**
 * @typedef {object} Panel
 * @property {string | null} title
 * @property {number} columns
 * @property {number} size
 * @property {Place | null} boxes
 * @property {boolean} numbered
 * @property {Place[][]} polygons The outline of each cell, unless they are squares.
 * @property {[Place, Place, Tint][]} arrows
 */
/**
 * @typedef {object} Frame
 * @property {string | null} scene The title of the scene that starts here.
 * @property {string} caption
 * @property {Panel[] | null} layout Null if it is the last frame's.
 * @property {[number, ...Cell][]} changes
 * @property {Journey[]} carried
 */
/** @typedef {{ node: SVGElement, panel: Panel, place: Place, cell?: Cell }} Tile */

/** The side of a cell, in the units of a panel's drawing. */
const SIDE = 48;
const SLIDE_MS = 450;
const PLAY_MS = 750;
/** A longer scene has only its slider. */
const MAX_LISTED = 300;

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{ title: string, frames: Frame[] }} */
const data = JSON.parse(element("data").textContent);
/** @type {Frame[][]} */
const scenes = [];
for (const frame of data.frames) {
  if (frame.scene !== null) scenes.push([]);
  scenes[scenes.length - 1].push(frame);
}

let scene = -1;
let step = 0;
let timer = 0;
/** @type {Panel[]} */
let layout = [];
/** @type {Tile[]} */
let tiles = [];

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
function shape(parent, tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, `${value}`);
  return parent.appendChild(node);
}

/**
 * @param {Tint} tint
 * @param {string} lightness
 * @returns {string}
 */
function colour(tint, lightness) {
  if (typeof tint === "number") return `hsl(${tint} 75% ${lightness})`;
  return tint === "black" ? "#10131a" : (tint ?? "var(--blank)");
}

/** @type {(panel: Panel) => number} */
const rowsOf = (panel) => Math.ceil(panel.size / panel.columns);

/**
 * @param {[Place, Place, Tint]} arrow
 * @returns {string}
 */
function arrowPath([from, to]) {
  const [[y0, x0], [y1, x1]] = [from, to].map((place) => place.map((n) => (n + 0.5) * SIDE));
  const [left, right] = [-0.6, 0.6].map((turn) => {
    const angle = Math.atan2(y0 - y1, x0 - x1) + turn;
    return `${x1 + 8 * Math.cos(angle)} ${y1 + 8 * Math.sin(angle)}`;
  });
  return `M${x0} ${y0}L${x1} ${y1}M${left}L${x1} ${y1}L${right}`;
}

/**
 * The rows and columns that a panel fills.
 * @param {Panel} panel
 * @returns {number[]}
 */
function extent(panel) {
  if (panel.polygons.length === 0) return [rowsOf(panel), panel.columns];
  return [0, 1].map((axis) => panel.polygons.flat().reduce((most, corner) => Math.max(most, corner[axis]), 0));
}

/**
 * Draws the outline of a panel's cell, and gives its place.
 * @param {Element} node
 * @param {Panel} panel
 * @param {number} at
 * @returns {Place}
 */
function outline(node, panel, at) {
  const corners = panel.polygons[at];
  if (corners) {
    shape(node, "polygon", { class: "sticker", points: corners.map(([y, x]) => `${x * SIDE},${y * SIDE}`).join(" ") });
    const [row, column] = [0, 1].map((axis) => corners.reduce((sum, own) => sum + own[axis], 0) / corners.length);
    return [row - 0.5, column - 0.5];
  }
  const [row, column] = [Math.floor(at / panel.columns), at % panel.columns];
  shape(node, "rect", { class: "tile", x: column * SIDE + 2, y: row * SIDE + 2, width: SIDE - 4, height: SIDE - 4, rx: 5 });
  return [row, column];
}

/**
 * Draws a panel with empty tiles, and adds them to `tiles`.
 * @param {Panel} panel
 * @param {number} margin
 * @returns {HTMLElement}
 */
function buildPanel(panel, margin) {
  const figure = document.createElement("figure");
  if (panel.title !== null) {
    figure.appendChild(document.createElement("figcaption")).textContent = panel.title;
  }
  const [height, width] = extent(panel).map((cells) => cells * SIDE);
  const [outerWidth, outerHeight] = [width + 2 * margin, height + 2 * margin];
  const scale = Math.min(layout.length === 1 ? 1.5 : 0.9, (0.66 * innerHeight) / outerHeight);
  const viewBox = `${-margin} ${-margin} ${outerWidth} ${outerHeight}`;
  const svg = shape(figure, "svg", { viewBox, width: outerWidth * Math.max(scale, 0.12) });
  // The inner drawing clips the tiles that slide over an edge.
  const board = shape(svg, "svg", { width, height, overflow: panel.polygons.length > 0 ? "visible" : "hidden" });
  for (let at = 0; at < panel.size; at++) {
    const node = shape(board, "g", { "data-cell": tiles.length });
    const place = outline(node, panel, at);
    shape(node, "text", { x: (place[1] + 0.5) * SIDE, y: (place[0] + 0.5) * SIDE });
    tiles.push({ node, panel, place });
  }
  for (const [axis, count] of (panel.numbered ? extent(panel) : []).entries()) {
    for (let line = 1; line <= count; line++) {
      const [along, beside] = [(line - 0.5) * SIDE, -SIDE / 3];
      const [x, y] = axis === 0 ? [beside, along] : [along, beside];
      shape(svg, "text", { class: "number", x, y }).textContent = `${line}`;
    }
  }
  if (panel.boxes !== null) {
    const [boxHeight, boxWidth] = panel.boxes.map((cells) => Math.max(cells, 1) * SIDE);
    for (let y = 0; y <= height; y += boxHeight) shape(svg, "path", { class: "rule", d: `M0 ${y}H${width}` });
    for (let x = 0; x <= width; x += boxWidth) shape(svg, "path", { class: "rule", d: `M${x} 0V${height}` });
  }
  for (const arrow of panel.arrows) {
    shape(svg, "path", { class: "arrow", d: arrowPath(arrow), style: `stroke: ${colour(arrow[2], "var(--arrow)")}` });
  }
  return figure;
}

/**
 * @param {Tile} tile
 * @param {Cell} cell
 */
function fill(tile, cell) {
  const [[text, tint], [square, label]] = [cell, tile.node.children];
  tile.cell = cell;
  square.setAttribute("style", `fill: ${colour(tint, "76%")}`);
  const ink = tint === "black" ? "; fill: #fff" : tint === null ? "; fill: var(--ink)" : "";
  label.setAttribute("style", `font-size: ${Math.min(24, 54 / (text.length || 1))}px${ink}`);
  label.textContent = text;
}

/**
 * The journeys of the pieces whose texts tell them apart.
 * @param {Cell[]} before
 * @param {Cell[]} after
 * @returns {Journey[]}
 */
function follow(before, after) {
  const [was, is] = [before, after].map((cells) => cells.map(([text]) => text));
  return is.flatMap((text, to) => {
    const from = text === was[to] ? -1 : was.indexOf(text);
    return text && from >= 0 && from === was.lastIndexOf(text) ? [[from, to]] : [];
  });
}

/**
 * If the journeys turn one whole line round, the offset that all its tiles come from, the short way.
 * @param {Journey[]} journeys
 * @returns {{ offset: Place, lap: Place } | undefined}
 */
function rotation(journeys) {
  const { panel, place } = tiles[journeys[0][0]];
  if (panel.polygons.length > 0) return;
  for (const [axis, length] of [rowsOf(panel), panel.columns].entries()) {
    const inLine = journeys.flat().every((at) => tiles[at].place[1 - axis] === place[1 - axis]);
    const shifts = journeys.map(([from, to]) => (tiles[to].place[axis] - tiles[from].place[axis] + length) % length);
    if (inLine && journeys.length === length && new Set(shifts).size === 1) {
      const shift = 2 * shifts[0] > length ? shifts[0] - length : shifts[0];
      /** @type {(cells: number) => Place} */
      const along = (cells) => (axis === 0 ? [cells, 0] : [0, cells]);
      return { offset: along(-shift), lap: along(Math.sign(shift) * length) };
    }
  }
}

/**
 * @param {Element} node
 * @param {number[]} from
 * @param {number[]} to
 * @returns {Animation}
 */
function glide(node, from, to) {
  const transform = [from, to].map(([rows, columns]) => `translate(${columns * SIDE}px, ${rows * SIDE}px)`);
  node.parentNode?.append(node);
  return node.animate({ transform }, { duration: SLIDE_MS, easing: "ease-in-out" });
}

/**
 * Brings each tile in from where its piece was.
 * @param {Journey[]} journeys
 */
function slide(journeys) {
  const within = journeys.filter(([from, to]) => tiles[from] && tiles[from].panel === tiles[to]?.panel);
  if (within.length === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const turned = rotation(within);
  for (const [from, to] of within) {
    const { node, place } = tiles[to];
    const offset = turned?.offset ?? tiles[from].place.map((n, axis) => n - place[axis]);
    glide(node, offset, [0, 0]);
    if (turned && offset.some((n, axis) => place[axis] + n !== tiles[from].place[axis])) {
      // A tile that comes in over one edge has a double that leaves over the other.
      const double = /** @type {Element} */ (node.cloneNode(true));
      double.removeAttribute("data-cell");
      node.after(double);
      const start = offset.map((n, axis) => n + turned.lap[axis]);
      glide(double, start, turned.lap).onfinish = () => double.remove();
    }
  }
}

/** @param {number} wanted */
function showStep(wanted) {
  const [frames, left] = [scenes[scene], step];
  step = Math.max(0, Math.min(wanted, frames.length - 1));
  for (const animation of document.getAnimations()) animation.finish();

  /** @type {Cell[]} */
  const cells = [];
  let panels = layout;
  for (const frame of frames.slice(0, step + 1)) {
    panels = frame.layout ?? panels;
    for (const [at, text, tint] of frame.changes) cells[at] = [text, tint];
  }
  const before = tiles.map((tile) => tile.cell ?? /** @type {Cell} */ (["", null]));
  if (panels !== layout) {
    const hasArrows = frames.some((frame) => frame.layout?.some((panel) => panel.arrows.length));
    [layout, tiles] = [panels, []];
    element("picture").replaceChildren(...panels.map((panel) => buildPanel(panel, hasArrows || panel.numbered ? SIDE : 2)));
  }
  for (const [at, tile] of tiles.entries()) {
    if (!cells[at].every((part, index) => part === tile.cell?.[index])) fill(tile, cells[at]);
  }
  if (Math.abs(step - left) === 1) {
    const { carried } = frames[Math.max(step, left)];
    /** @type {Journey[]} */
    const journeys = step > left ? carried : carried.map(([from, to]) => [to, from]);
    slide(journeys.length > 0 ? journeys : follow(before, cells));
  }

  element("slider").value = `${step}`;
  element("status").textContent = `${step} of ${frames.length - 1}: ${frames[step].caption}`;
  element("back").disabled = step === 0;
  element("next").disabled = step === frames.length - 1;
  for (const [at, button] of element("steps").querySelectorAll("button").entries()) {
    button.ariaCurrent = `${at === step}`;
  }
  history.replaceState(null, "", `#${scene + 1}.${step}`);
}

/**
 * @param {number} wanted
 * @param {number} start
 */
function showScene(wanted, start) {
  [scene, step] = [Math.max(0, Math.min(wanted, scenes.length - 1)), start];
  const frames = scenes[scene];
  element("scenes").value = `${scene}`;
  element("scene").textContent = scenes.length > 1 ? "" : frames[0].scene;
  element("slider").max = `${frames.length - 1}`;
  const items = (frames.length > MAX_LISTED ? [] : frames).map((frame, at) => {
    const item = document.createElement("li");
    const button = item.appendChild(document.createElement("button"));
    button.textContent = frame.caption;
    button.onclick = () => go(at);
    return item;
  });
  element("steps").replaceChildren(...items);
  go(start);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  const isLast = () => step === scenes[scene].length - 1;
  const advance = () => {
    showStep(isLast() ? 0 : step + 1);
    if (isLast()) setPlaying(false);
  };
  clearInterval(timer);
  timer = playing ? setInterval(advance, PLAY_MS) : 0;
  element("play").textContent = playing ? "Pause" : "Play";
  if (playing) advance();
}

/**
 * Goes to a step by hand, which stops the play.
 * @param {number} wanted
 */
function go(wanted) {
  setPlaying(false);
  showStep(wanted);
}

function openAddress() {
  const [, wanted = 1, start = 0] = location.hash.match(/^#(\d+)\.(\d+)$/)?.map(Number) ?? [];
  showScene(wanted - 1, start);
}

document.title = data.title;
element("title").textContent = data.title;
element("scenes").hidden = scenes.length < 2;
for (const [at, [first]] of scenes.entries()) element("scenes").append(new Option(first.scene ?? "", `${at}`));
element("scenes").onchange = () => showScene(Number(element("scenes").value), 0);
element("slider").oninput = () => go(Number(element("slider").value));
element("back").onclick = () => go(step - 1);
element("next").onclick = () => go(step + 1);
element("play").onclick = () => setPlaying(timer === 0);
addEventListener("hashchange", openAddress);
addEventListener("keydown", (event) => {
  const wanted = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: Infinity }[event.key];
  const isPlay = event.key === " " && event.target === document.body;
  if (event.altKey || event.metaKey || event.target === element("scenes")) return;
  if (wanted !== undefined) go(wanted);
  else if (isPlay) setPlaying(timer === 0);
  else return;
  event.preventDefault();
});
openAddress();
