// The table: a button for each cell, with arrows drawn over them.

const byId = (id) => document.getElementById(id);
const place = ([row, col]) => `(${row},${col})`;

// An element whose children are elements or plain text.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

class Board {
  constructor(lesson, working, onPick) {
    Object.assign(this, { lesson, working, element: byId("board") });
    this.isLayered = lesson.layers.length > 0;
    this.rowLabels = Array.from({ length: lesson.rows }, (_, row) => make("span", "index", row));
    this.colLabels = Array.from({ length: lesson.cols }, (_, col) => make("span", "index", col));
    this.cells = lesson.squares.map((square, index) => {
      const cell = [Math.floor(index / lesson.cols), index % lesson.cols];
      const button = make("button", "cell");
      Object.assign(button, { type: "button", disabled: square.kind !== "open", tabIndex: -1 });
      button.title = `${place(cell)}: ${square.text}`;
      button.dataset.cell = cell;
      button.onclick = () => onPick(cell);
      const isVia = lesson.via.some((via) => place(via) === place(cell));
      const marks = isVia ? [make("i", "", "via")] : [];
      if (square.kind === "open") button.append(make("span", "value", square.text, ...marks));
      return button;
    });
    this.figures = working.entries.map((entry) => this.figure(entry));
    this.shown = working.entries.map((_, index) => index).filter((index) => this.isShown(index));
    this.shown.sort((a, b) => working.entries[a].layer - working.entries[b].layer);
    for (const index of this.shown) this.at(working.entries[index].cell).append(this.figures[index]);

    this.arrows = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.arrows.id = "arrows";
    const rows = this.rowLabels.flatMap((label, row) => [
      label,
      ...this.cells.slice(row * lesson.cols, (row + 1) * lesson.cols),
    ]);
    this.element.className = this.isLayered ? "layered" : "";
    this.element.style.gridTemplateColumns = `auto repeat(${lesson.cols}, 1fr)`;
    this.element.replaceChildren(make("span", ""), ...this.colLabels, ...rows, this.arrows);
    this.fit();
  }

  at([row, col]) {
    return this.cells[row * this.lesson.cols + col];
  }

  // Of several entries in a cell, those that no path reaches would only be clutter.
  isShown(index) {
    return !this.isLayered || this.working.entries[index].score !== null;
  }

  figure(entry) {
    const score = entry.score ?? "–";
    if (!this.isLayered) return make("span", "entry", score);
    const { label } = this.lesson.layers[entry.layer];
    return make("span", "entry", make("small", "", label), score);
  }

  // Sizes the cells to the room that there is, and notes where they ended up.
  fit() {
    const { rows, cols } = this.lesson;
    const across = (byId("scroller").clientWidth - 30) / cols;
    const pitch = Math.max(46, Math.min(92, across, (innerHeight * 0.78 - 24) / rows));
    const gap = Math.round(pitch * 0.24);
    this.element.style.setProperty("--gap", `${gap}px`);
    this.element.style.setProperty("--size", `${Math.floor(pitch) - gap}px`);
    this.gap = gap;
    this.boxes = this.cells.map((cell) => ({
      x: cell.offsetLeft + cell.offsetWidth / 2,
      y: cell.offsetTop + cell.offsetHeight / 2,
      halfWidth: cell.offsetWidth / 2,
      halfHeight: cell.offsetHeight / 2,
    }));
  }

  // An arrow for a move into `to`. One from off the grid, or from round a ring, is only a stub.
  arrow({ from, to, by, kind }) {
    const [dr, dc] = this.lesson.moves[by];
    const box = ([row, col]) => this.boxes[row * this.lesson.cols + col];
    const inset = dr && dc ? 1 : -1;
    const edge = ({ x, y, halfWidth, halfHeight }, sign) => [
      x + sign * Math.sign(dc) * (halfWidth - inset),
      y + sign * Math.sign(dr) * (halfHeight - inset),
    ];
    const [x, y] = edge(box(to), -1);
    const isDirect = from && from[0] + dr === to[0] && from[1] + dc === to[1];
    const stub = this.gap + inset;
    const [x0, y0] = isDirect ? edge(box(from), 1) : [x - Math.sign(dc) * stub, y - Math.sign(dr) * stub];
    const angle = Math.atan2(y - y0, x - x0);
    const size = kind === "won" ? 7 : 5.5;
    const barb = (turn) => `${x - size * Math.cos(angle + turn)} ${y - size * Math.sin(angle + turn)}`;
    const [mx, my] = [(x + x0) / 2, (y + y0) / 2];
    const path = document.createElementNS(this.arrows.namespaceURI, "path");
    path.setAttribute("class", kind);
    path.setAttribute(
      "d",
      kind === "out"
        ? `M${mx - 3.5} ${my - 3.5}l7 7m0 -7l-7 7`
        : `M${x0} ${y0}L${x} ${y}M${barb(0.55)}L${x} ${y}L${barb(-0.55)}`,
    );
    return path;
  }

  // `scene` has how many entries are `filled`, the `chosen` entries, `arrows`, the cell that is
  // `here`, its `sources`, the cells of the `path`, and `lineState` for each line of a sweep.
  show(scene) {
    const { lesson, working } = this;
    const axis = lesson.order?.byColumns ? 1 : 0;
    lesson.squares.forEach((square, index) => {
      const line = [Math.floor(index / lesson.cols), index % lesson.cols][axis];
      const state = square.kind === "open" ? scene.lineState(line) : "";
      this.cells[index].className = `cell ${square.kind} ${state}`;
    });
    [this.rowLabels, this.colLabels][axis].forEach((label, line) => {
      label.className = `index ${scene.lineState(line)}`;
    });
    for (const cell of scene.sources) this.at(cell).classList.add("source");
    for (const cell of scene.path) this.at(cell).classList.add("on-path");
    working.entries.forEach((entry, index) => {
      const states = [index < scene.filled && "filled", entry.score === null && "none"];
      this.figures[index].className = ["entry", ...states.filter(Boolean)].join(" ");
    });
    for (const index of scene.chosen) this.figures[index].classList.add("chosen");
    this.arrows.replaceChildren(...scene.arrows.map((arrow) => this.arrow(arrow)));
    if (scene.here) {
      this.at(scene.here).classList.add("here");
      this.reveal(this.at(scene.here));
    }
  }

  // Scrolls the table, and never the page, to show a cell with its neighbours.
  reveal(cell) {
    const scroller = byId("scroller");
    const [inner, outer] = [cell.getBoundingClientRect(), scroller.getBoundingClientRect()];
    const shift = (low, high, margin) =>
      Math.min(0, inner[low] - outer[low] - margin) + Math.max(0, inner[high] - outer[high] + margin);
    scroller.scrollBy(shift("left", "right", inner.width + this.gap), shift("top", "bottom", inner.height + this.gap));
  }
}
