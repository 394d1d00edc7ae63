// The steps of a solve, and the controls that move through them. Nothing is solved here.

const lessons = JSON.parse(byId("data").textContent);
const view = { lesson: null, working: null, board: null, steps: [], step: 0, timer: null };

const paragraph = (text, className = "") => make("p", className, text);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function listItem(kind, arrow, name, text) {
  return make("li", kind, make("b", "", arrow), make("span", "", name), make("span", "", text));
}

// The start, each cell in the order of filling, the ends, the walk back, and the answer.
function listSteps({ isSearch }, { entries, path }) {
  const steps = [{ describe: opening }];
  for (const [index, { cell }] of isSearch ? [] : entries.entries()) {
    const last = steps.at(-1);
    if (last.cell && place(last.cell) === place(cell)) last.end += 1;
    else steps.push({ describe: filling, cell, begin: index, end: index + 1 });
  }
  if (!isSearch) steps.push({ describe: comparingEnds });
  for (let visit = (path?.visits.length ?? 0) - 1; visit >= 0; visit--) {
    steps.push({ describe: walkingBack, visit, cell: entries[path.visits[visit].entry].cell });
  }
  return [...steps, { describe: answer }];
}

// The arrows that won the first `count` entries. An entry for each last move has its own.
function winningArrows(count) {
  const { entries } = view.working;
  return entries.slice(0, view.lesson.hasStates ? 0 : count).flatMap(({ cell, candidates, winner }) => {
    const { by, from } = candidates[winner] ?? {};
    return by == null ? [] : [{ from, to: cell, by, kind: "" }];
  });
}

function layerSuffix(layer) {
  const label = view.lesson.layers[layer]?.label;
  return label ? ` [${label}]` : "";
}

function opening() {
  const { lesson, working } = view;
  const text = lesson.isSearch
    ? `The large number is the ${working.best} score of any path to that cell. These moves can loop, so a search found the scores, not a sweep. Step forward to walk back along the path.`
    : `Each cell will get the ${working.best} score of any path that reaches it, worked out from cells that already have theirs.`;
  const panel = [
    make("h2", "", lesson.isSearch ? "The final scores" : "An empty table"),
    paragraph(`The small number in a cell is its value. ${text}`),
    ...working.notes.map((note) => paragraph(note)),
    paragraph("Press Play, use the ← and → keys, or click a cell.", "hint"),
  ];
  return { panel, filled: lesson.isSearch ? working.entries.length : 0, arrows: [] };
}

// Which lines a sweep still needs, while it fills `cell`.
function memory(cell) {
  const { order, rows, cols } = view.lesson;
  if (!order) return {};
  const [noun, count, line] = order.byColumns ? ["column", cols, cell[1]] : ["row", rows, cell[0]];
  const age = (other) => (order.backwards ? other - line : line - other);
  const done = order.backwards ? count - 1 - line : line;
  const spent = Math.max(0, done - order.depth);
  const needed = `Still needed: ${plural(done - spent + 1, noun)} of ${count}, shaded blue.`;
  return {
    lineState: (other) => (age(other) < 0 ? "" : age(other) <= order.depth ? "kept" : "spent"),
    caption: spent ? `${needed} No later cell reads the faded ${spent > 1 ? `${noun}s` : noun}.` : needed,
  };
}

function filling({ cell, begin, end }) {
  const { lesson, working } = view;
  const value = lesson.squares[cell[0] * lesson.cols + cell[1]].text;
  const panel = [make("h2", "", `Cell ${place(cell)}, worth ${value}`)];
  const [strongest, sources, chosen] = [new Map(), [], []];
  const ranks = ["out", "rival", "won"];
  for (const entry of working.entries.slice(begin, end)) {
    const items = entry.candidates.map((candidate, index) => {
      const { arrow, source, by, from, layer, isOut, text } = candidate;
      const kind = index === entry.winner ? "won" : isOut ? "out" : "rival";
      if (by !== null && ranks.indexOf(kind) > ranks.indexOf(strongest.get(by)?.kind)) {
        strongest.set(by, { from, to: cell, by, kind });
      }
      if (from && !isOut) sources.push(from);
      if (from && kind === "won") {
        const isSource = (other) => other.layer === layer && place(other.cell) === place(from);
        chosen.push(working.entries.findIndex(isSource));
      }
      return listItem(kind, arrow, source + layerSuffix(layer), kind === "won" ? `${text} ✓` : text);
    });
    if (view.board.isLayered) {
      const { name } = lesson.layers[entry.layer];
      panel.push(make("h3", "", `${name[0].toUpperCase()}${name.slice(1)}: ${entry.score ?? "no path"}`));
    }
    panel.push(make("ul", "", ...items));
    if (!view.board.isLayered) panel.push(paragraph(conclusion(entry)));
  }
  const key = "A cell's small number is its value. Its bold number is the best score of a path to it, and the arrow is that path's last move.";
  if (!view.board.isLayered) panel.push(paragraph(key, "hint"));
  const arrows = [...winningArrows(begin), ...strongest.values()];
  return { panel, filled: end, here: cell, sources, chosen, arrows, ...memory(cell) };
}

function conclusion({ score, candidates }) {
  const legal = candidates.filter(({ isOut }) => !isOut);
  if (legal.length === 0) return "Every candidate is ruled out, so no path gets here.";
  if (legal.length === 1) return `There is only one way in, so the entry is ${score}.`;
  const isTie = legal.filter(({ isTied }) => isTied).length > 1;
  const tie = isTie ? " There is a tie, and either way is as good." : "";
  return `The ${view.working.best} is ${score}, so that is the entry.${tie}`;
}

function comparingEnds() {
  const { entries, ends, path, best } = view.working;
  const winner = path?.visits.at(-1).entry;
  const items = ends.map(({ entry, isOut, text }) => {
    const name = place(entries[entry].cell) + layerSuffix(entries[entry].layer);
    return entry === winner ? listItem("won", "", name, `${text} ✓`) : listItem(isOut ? "out" : "", "", name, text);
  });
  const verdict = path ? `The ${best} is ${path.score}. That is the answer; the arrows give its path.` : "No path may end anywhere.";
  return {
    panel: [make("h2", "", "The table is full: compare the ends"), make("ul", "", ...items), paragraph(verdict)],
    sources: ends.filter(({ isOut }) => !isOut).map(({ entry }) => entries[entry].cell),
    here: entries[winner]?.cell,
    chosen: path ? [winner] : [],
  };
}

// The path from its `first` visit on, with the arrow into that one.
function pathFrom(first) {
  const { entries, path } = view.working;
  const cells = path.visits.map(({ entry }) => entries[entry].cell);
  const arrows = path.visits.map(({ by }, at) => ({ from: cells[at - 1], to: cells[at], by, kind: "won" }));
  return {
    path: cells.slice(first),
    chosen: path.visits.slice(first).map(({ entry }) => entry),
    arrows: [...winningArrows(entries.length), ...arrows.slice(Math.max(first, 1))],
  };
}

function walkingBack({ visit, cell }) {
  const { entries, path } = view.working;
  const [here, before] = [visit, visit - 1].map((at) => entries[path.visits[at]?.entry]);
  const name = (entry) => place(entry.cell) + layerSuffix(entry.layer);
  const got = view.lesson.isSearch ? `The path enters ${name(here)}` : `${name(here)} got its ${here.score}`;
  const text = before
    ? `${got} by the move ${path.visits[visit].move}, so the step before is ${name(before)}.`
    : `The path starts at ${place(cell)}, so the walk is over.`;
  return { panel: [make("h2", "", "Walk back"), paragraph(text)], here: cell, ...pathFrom(visit) };
}

function answer() {
  const { path, best, notes } = view.working;
  if (!path) return { panel: [make("h2", "", "No path"), paragraph(view.lesson.noPath)] };
  const panel = [
    make("h2", "", `The ${best} score is ${path.score}`),
    paragraph(path.sum, "sum"),
    ...[path.route, ...notes, ...view.lesson.work.slice(0, 1)].map((text) => paragraph(text)),
  ];
  return { panel, ...pathFrom(0) };
}

function go(step) {
  const last = view.steps.length - 1;
  view.step = Math.max(0, Math.min(last, step));
  const current = view.steps[view.step];
  const count = view.working.entries.length;
  const whole = { filled: count, arrows: winningArrows(count), lineState: () => "", caption: "" };
  const scene = { sources: [], path: [], chosen: [], ...whole, ...current.describe(current) };
  view.board.show(scene);
  byId("panel").replaceChildren(make("div", "", ...scene.panel));
  byId("memory").textContent = scene.caption;
  byId("count").value = `${view.step} / ${last}`;
  Object.assign(byId("slider"), { max: last, value: view.step });
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", view.step === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", view.step === last);
  if (view.step === last) pause();
}

function pause() {
  clearInterval(view.timer);
  view.timer = null;
  byId("play").textContent = "Play";
}

function togglePlay() {
  if (view.timer !== null) return pause();
  if (view.step === view.steps.length - 1) go(0);
  // A long solve goes faster, so that it takes about a minute.
  view.timer = setInterval(() => go(view.step + 1), Math.max(120, Math.min(900, 60000 / view.steps.length)));
  byId("play").textContent = "Pause";
}

function jump(step) {
  pause();
  go(step);
}

// Goes to the step that fills a cell; from there, to the next that is about the same cell.
function pick(cell) {
  const own = view.steps.flatMap((step, index) => (step.cell && place(step.cell) === place(cell) ? [index] : []));
  if (own.length > 0) jump(own[(own.indexOf(view.step) + 1) % own.length]);
}

function showNotes({ isSearch, work }, { rules, method, formula }) {
  const section = (title, ...body) => make("div", "", make("h2", "", title), ...body);
  const prose = (texts) => texts.map((text) => paragraph(text));
  // On a narrow screen a formula breaks between its terms, never inside one.
  const terms = (line) => line.split(/( +)/).map((part) => (part.trim() ? make("span", "", part) : part));
  const code = isSearch ? [] : [make("pre", "", ...formula.map((line) => make("div", "", ...terms(line))))];
  byId("notes").replaceChildren(
    section("Rules", make("ul", "", ...rules.map((rule) => make("li", "", rule)))),
    section(isSearch ? "Why a sweep does not apply" : "Recurrence", ...prose(method), ...code),
    ...(isSearch ? [] : [section("Work", ...prose(work))]),
  );
}

function load(lesson, goal) {
  const working = lesson.goals[goal];
  const [wasAtEnd, isSame] = [view.step === view.steps.length - 1, view.lesson === lesson];
  Object.assign(view, { lesson, working, steps: listSteps(lesson, working) });
  byId("title").textContent = lesson.title;
  byId("subtitle").textContent = `${lesson.size} · the ${working.best} score`;
  [...byId("goals").children].forEach((button, index) => button.setAttribute("aria-pressed", index === goal));
  showNotes(lesson, working);
  view.board = new Board(lesson, working, pick);
  jump(!isSame ? 0 : wasAtEnd ? Infinity : view.step);
}

function setUp() {
  const root = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.onchange = () => (root.dataset.theme = dark.matches ? "dark" : "light");
  dark.onchange();
  byId("theme").onclick = () => (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark");

  const { goals } = lessons[0];
  for (const [index, { goal }] of goals.entries()) {
    const button = byId("goals").appendChild(make("button", "", goal));
    button.onclick = () => load(view.lesson, index);
  }
  byId("goals").hidden = goals.length < 2;
  byId("case").append(...lessons.map((_, index) => new Option(`Case ${index + 1}`)));
  byId("case").hidden = lessons.length < 2;
  byId("case").onchange = ({ target }) => load(lessons[target.selectedIndex], view.lesson.goals.indexOf(view.working));

  const actions = {
    first: () => jump(0),
    back: () => jump(view.step - 1),
    play: togglePlay,
    next: () => jump(view.step + 1),
    last: () => jump(Infinity),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("slider").oninput = ({ target }) => jump(target.valueAsNumber);
  const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };
  addEventListener("keydown", (event) => {
    const isTaken = event.target.matches?.(event.key === " " ? "select, button:not(.cell)" : "select");
    if (!keys[event.key] || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[keys[event.key]]();
  });
  // A phone's height changes as it scrolls, and the table should keep still.
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width === innerWidth) return;
    width = innerWidth;
    view.board.fit();
    go(view.step);
  });
  load(lessons[0], 0);
}

setUp();
