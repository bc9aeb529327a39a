"use strict";
(() => {
  const element = id => document.getElementById(id);
  const data = JSON.parse(element("data").textContent);
  const { points, length: l, c, n, k } = data.instance;
  const { steinerLength: L, lowerBound } = data;
  const [POINTS, TREE, BOARD, WALK, WHY] = [0, 1, 2, 3, 4];
  const INK = "#17344f";
  /** The tiles that start on a gadget's cells: each one's name, colour, start and goal, relative to A. */
  const CYCLE = [["A", "#f0c24b", [0, 0], [0, 1]], ["C", "#8fd0f2", [0, 1], [1, 0]], ["B", "#e9a8cc", [1, 0], [0, 0]]];
  const number = value => value.toLocaleString("en-US");
  const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

  const [start, ...corners] = points.map(([x, y]) => [x * c, y * c]);
  const g = corners.length;
  const gadgets = corners.map(([x, y], index) => ({ x, y, turn: data.turns[index] }));
  const turning = gadgets.filter(gadget => gadget.turn).sort((a, b) => a.turn[0] - b.turn[0]);
  let total = 0;
  const runs = data.runs.map(([[x, y], [toX, toY], outward]) => {
    const moves = Math.abs(toX - x) + Math.abs(toY - y);
    return { x, y, dx: Math.sign(toX - x), dy: Math.sign(toY - y), moves, before: (total += moves) - moves, outward };
  });
  let chapter = POINTS;
  let move = 0;
  let timer = null;

  /** The runs so far, the last one cut short. */
  const played = () => runs.filter(run => run.before < move).map(run => ({ ...run, moves: Math.min(run.moves, move - run.before) }));
  const endOf = run => [run.x + run.dx * run.moves, run.y + run.dy * run.moves];

  /** The cell on which the tile now on (x, y) started. It takes the runs back, so no board is stored. */
  function origin(x, y, past) {
    return past.reduceRight(([x, y], run) => {
      const along = (x - run.x) * run.dx + (y - run.y) * run.dy;
      const isOnRun = (run.dx ? y === run.y : x === run.x) && along >= 0 && along < run.moves;
      return isOnRun ? [x + run.dx, y + run.dy] : [x, y];
    }, [x, y]);
  }

  function add(parent, name, attributes, text) {
    const child = parent.appendChild(document.createElementNS(parent.namespaceURI, name));
    for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, value);
    if (text !== undefined) child.textContent = text;
    return child;
  }

  /** Cells to pixels. The whole board is shown, unless the points take up only a small part of it. */
  const view = (() => {
    const range = axis => [Math.min, Math.max].map(pick => c * pick(...points.map(point => point[axis])));
    const [[left, right], [bottom, top]] = [range(0), range(1)];
    const span = Math.max(right - left, top - bottom, c);
    const [x, y, side] = span * 3 >= n ? [n / 2, n / 2, n * 1.08] : [(left + right) / 2, (bottom + top) / 2, span * 1.3];
    const scale = 480 / side;
    return { scale, at: ([cellX, cellY]) => [240 + (cellX - x) * scale, 240 - (cellY - y) * scale] };
  })();

  function drawOverview(past, hole) {
    const svg = element("overview");
    svg.replaceChildren();
    const [[left, bottom], [right, top]] = [[0, 0], [n, n]].map(cell => view.at(cell).map(pixel => clamp(pixel, -5, 485)));
    if (chapter >= BOARD) add(svg, "path", { d: `M${left} ${top}H${right}V${bottom}H${left}z`, fill: "#eef0f3", stroke: "#8a93a1" });
    const pitch = c * view.scale * Math.ceil(20 / (c * view.scale));
    const [gridX, gridY] = view.at(start).map(pixel => pixel % pitch);
    let grid = "";
    for (let x = gridX; x < right - 1; x += pitch) if (x > left + 1) grid += `M${x} ${top}V${bottom}`;
    for (let y = gridY; y < bottom - 1; y += pitch) if (y > top + 1) grid += `M${left} ${y}H${right}`;
    add(svg, "path", { d: grid, stroke: "#d9dce2" });

    if (chapter >= TREE) {
      const d = data.tree.map(edge => "M" + edge.map(([x, y]) => view.at([x * c, y * c])).join("L")).join("");
      const [stroke, width] = chapter === TREE ? ["#0072b2", 6] : ["#bcd7ee", 15];
      add(svg, "path", { id: "tree", d, stroke, "stroke-width": width, "stroke-linecap": "round" });
    }
    if (chapter >= WALK) {
      // Each run keeps to its own right, so that the ways out and back lie side by side.
      const aside = run => cell => view.at(cell).map((pixel, axis) => pixel + 4 * (axis ? run.dx : run.dy));
      for (const [way, outward] of [["out", 1], ["back", 0]]) {
        const shown = past.filter(run => run.outward === outward && run.moves > Math.min(4, c / 8));
        const d = shown.map(run => "M" + [[run.x, run.y], endOf(run)].map(aside(run)).join("L")).join("");
        add(svg, "path", { d, class: way, fill: "none", "stroke-width": 3 });
      }
    }
    points.forEach((point, index) => {
      const [x, y] = view.at([point[0] * c, point[1] * c]);
      const gadget = gadgets[index - 1];
      const isWaiting = chapter >= BOARD && gadget && !(data.solves && move >= gadget.turn[1]);
      const fill = chapter >= BOARD && !gadget ? "white" : isWaiting ? CYCLE[0][1] : INK;
      add(add(svg, "circle", { class: "point", cx: x, cy: y, r: 6, fill, stroke: INK, "stroke-width": 2 }), "title", {}, `(${point.join(", ")})`);
      if (chapter <= TREE && points.length <= 12) {
        const [dx, anchor] = x > 380 ? [-9, "end"] : [9, "start"];
        add(svg, "text", { x: x + dx, y: Math.max(y - 10, 16), "text-anchor": anchor, "font-size": 17 }, `(${point.join(", ")})`);
      }
    });
    if (chapter === BOARD || chapter === WALK) {
      const [x, y] = view.at(hole);
      add(svg, "rect", { id: "frame", x: x - 14, y: y - 14, width: 28, height: 28, fill: "none", stroke: "#1c2330", "stroke-width": 3 });
    }
    element("legend").textContent = [
      "", "", "Ring: the hole. Yellow: a three-cycle.",
      "Orange: the way out. Dashed green: the way back.", "The cells that the hole visits form a tree.",
    ][chapter];
  }

  /** Six by six cells around `centre`. While the view stands still, each tile keeps its element, and so glides. */
  let zoomed = { key: null, tiles: new Map() };
  function drawZoom(past, hole, centre, gadget) {
    const svg = element("zoom");
    const key = `${centre} ${chapter}`;
    if (zoomed.key !== key) {
      svg.replaceChildren();
      zoomed = { key, tiles: new Map() };
      add(svg, "rect", { width: 360, height: 360, fill: "#39414f" });
    }
    const pixel = ([x, y]) => [(x - centre[0] + 2) * 60, (centre[1] + 3 - y) * 60];
    const leaving = new Set(zoomed.tiles.keys());
    for (let index = 0; index < 36; index++) {
      const [x, y] = [centre[0] - 2 + index % 6, centre[1] - 2 + Math.floor(index / 6)];
      if ((x === hole[0] && y === hole[1]) || Math.min(x, y) < 0 || Math.max(x, y) >= n) continue;
      const from = origin(x, y, past);
      const owner = gadgets.find(at => CYCLE.some(([, , [dx, dy]]) => from[0] === at.x + dx && from[1] === at.y + dy));
      const [name, colour] = owner ? CYCLE.find(([, , [dx, dy]]) => from[0] === owner.x + dx && from[1] === owner.y + dy) : [];
      if (!zoomed.tiles.has(`${from}`)) {
        const tile = add(svg, "g", { class: "tile", "data-cell": [x, y], style: `transform: translate(${pixel([x, y]).join("px,")}px)` });
        add(tile, "rect", { x: 3, y: 3, width: 54, height: 54, rx: 6 });
        if (name) add(tile, "text", { x: 30, y: 40, "text-anchor": "middle", "font-size": 28, "font-weight": 700 }, name);
        zoomed.tiles.set(`${from}`, tile);
      }
      const tile = zoomed.tiles.get(`${from}`);
      leaving.delete(`${from}`);
      tile.dataset.cell = [x, y];
      tile.style.transform = `translate(${pixel([x, y]).join("px,")}px)`;
      tile.firstChild.setAttribute("fill", colour ?? (from[0] === x && from[1] === y ? "#eef0f3" : "#f3c3a0"));
    }
    for (const name of leaving) {
      zoomed.tiles.get(name).remove();
      zoomed.tiles.delete(name);
    }
    svg.querySelectorAll(".goal").forEach(mark => mark.remove());
    for (const [name, , , [dx, dy]] of gadget ? CYCLE : []) {
      const [x, y] = pixel([gadget.x + dx, gadget.y + dy]);
      add(svg, "circle", { class: "goal", cx: x + 49, cy: y + 11, r: 11, fill: "white", stroke: INK });
      add(svg, "text", { class: "goal", x: x + 49, y: y + 17, "text-anchor": "middle", "font-size": 16 }, name);
    }
    element("place").textContent = gadget
      ? `The three-cycle at (${gadget.x / c}, ${gadget.y / c}). A small letter marks each tile's goal.`
      : "Around the hole. Orange tiles are one cell from home.";
  }

  /** A number line with a band for each length of tree: the moves that the optimum could then have. */
  function drawLadder() {
    const svg = element("ladder");
    svg.replaceChildren();
    const asked = Number(element("asked").value);
    const bound = (2 * asked + 1) * c;
    const lengths = [L - 1, L, L + 1].filter(length => length >= 0);
    const band = length => [Math.max(0, 2 * c * length - 2 * g), 2 * c * length + 18 * g];
    const [least, most] = [Math.min(band(lengths[0])[0], (2 * L - 3) * c), Math.max(band(L + 1)[1], (2 * L + 3) * c)];
    const across = moves => 110 + 280 * clamp((moves - least) / (most - least), 0, 1);
    add(svg, "rect", { x: 104, y: 26, width: across(bound) - 104, height: 136, fill: "#ddf3e9" });
    lengths.forEach((length, row) => {
      const [y, [from, to]] = [40 + 42 * row, band(length)];
      const colour = length === L ? "#0072b2" : "#8a93a1";
      add(svg, "text", { x: 0, y: y + 8, "font-size": 15, "font-weight": length === L ? 700 : 400 }, `Tree of ${number(length)}`);
      add(svg, "text", { x: 0, y: y + 24, "font-size": 13, fill: "#4d5561" }, length < L ? "none exists" : length === L ? "the shortest" : "if it were longer");
      add(svg, "rect", { x: across(from), y, width: Math.max(3, across(to) - across(from)), height: 22, fill: length < L ? "white" : colour, stroke: colour, "stroke-dasharray": length < L ? "4 3" : "none" });
    });
    const x = across(bound);
    add(svg, "path", { d: `M${x} 22V162`, stroke: "#1c2330", "stroke-width": 3 });
    add(svg, "text", { x: clamp(x, 150, 340), y: 16, "text-anchor": "middle", "font-size": 15, "font-weight": 700 }, `k = ${number(bound)}`);
    add(svg, "text", { x: 400, y: 182, "text-anchor": "end", "font-size": 13, fill: "#4d5561" }, "Bars: the moves that the shortest solution could have");
    element("asking").textContent = `Ask about another length: l = ${number(asked)}`;
    const needed = Math.floor((bound + 2 * g) / (2 * c));
    element("verdict").textContent =
      data.solves && total <= bound ? `Yes: this solution's ${number(total)} moves are within k = ${number(bound)}.`
      : needed < L ? `No: a solution within k = ${number(bound)} would give a tree of length at most ${number(needed)}, and the shortest has ${number(L)}.`
      : lowerBound > bound ? `No: every solution has at least ${number(lowerBound)} moves.`
      : `This walk does not settle whether k = ${number(bound)} moves are enough.`;
  }

  const stories = [
    [`Can ${points.length === 1 ? "this point" : `these ${points.length} points`} be joined by horizontal and vertical lines of total length at most l = ${number(l)}?`,
      "That is the rectilinear Steiner tree problem, which is NP-hard. We turn it into a sliding-tile puzzle."],
    [data.treeLength === L ? `This is a shortest tree. Its length is L = ${number(L)}, so the answer is ${L <= l ? "yes" : "no"}.`
      : `This tree, which the walk gives, has length ${number(data.treeLength)}. A shortest has L = ${number(L)}.`,
      "The puzzle is built from the points alone, with no knowledge of the tree."],
    [`Each unit becomes c = ${number(c)} cells of a board with ${number(n)} to a side. The hole starts on the first point.`,
      `At each other point, three tiles must turn clockwise. All other tiles are home already. Can that be done in k = (2l + 1)c = ${number(k)} moves?`],
    ["The hole walks out along the tree, turns each three-cycle in four moves, and comes back the same way, which puts the tiles on its path back.",
      data.caption],
    [`Any solution takes the hole to every three-cycle, so the cells that it visits hold a tree. Nearly every tile there must move twice. That makes at least 2cL − 2(|P| − 1) = ${number(2 * c * L - 2 * g)} moves.`,
      `A unit of tree costs 2c = ${number(2 * c)} moves, and all the three-cycles can save only ${number(2 * g)}. To beat a lower k, one would need a shorter tree.`],
  ];

  let told = null;
  function show(toChapter, toMove = move) {
    chapter = clamp(toChapter, POINTS, WHY);
    move = chapter === WALK ? clamp(toMove, 0, total) : chapter < WALK ? 0 : total;
    const past = played();
    const hole = past.length ? endOf(past.at(-1)) : start;
    const isNear = at => Math.abs(hole[0] - at.x - 0.5) < 3 && Math.abs(hole[1] - at.y - 0.5) < 3;
    const gadget = chapter === BOARD ? gadgets[0] : gadgets.find(isNear);
    const centre = gadget ? [gadget.x, gadget.y] : hole;
    const isClose = chapter === BOARD || chapter === WALK;
    element("close").hidden = !isClose;
    element("bands").hidden = chapter !== WHY;
    document.querySelector("main").className = isClose ? "close" : chapter === WHY ? "ladder" : "";
    drawOverview(past, centre);
    if (isClose) drawZoom(past, hole, centre, gadget);
    if (chapter === WHY) drawLadder();
    if (told !== chapter) {
      element("story").replaceChildren();
      for (const text of stories[told = chapter]) add(element("story"), "p", {}, text);
    }
    tabs.forEach((tab, index) => index === chapter ? tab.setAttribute("aria-current", "step") : tab.removeAttribute("aria-current"));
    const turned = data.solves ? `, ${turning.filter(at => move >= at.turn[1]).length} of ${g} turned` : "";
    element("status").textContent = `Move ${number(move)} of k = ${number(k)}${turned}`;
    const full = 1.03 * Math.max(k, total);
    element("spent").style.width = `${100 * move / full}%`;
    element("limit").style.left = `${100 * k / full}%`;
    element("scrub").value = move;
  }

  const step = by => chapter === WALK && move + by >= 0 && move + by <= total ? show(WALK, move + by) : show(chapter + by);

  /** The stretches of the walk that are played move by move: into each three-cycle, and out of it. */
  const slow = turning.flatMap(({ turn: [first, last] }) => [[first - 3, first + 2], [last - 3, last + 1]]).sort((a, b) => a[0] - b[0]);

  /** Shows the next frame, and gives the milliseconds for which it should stay. */
  function advance(speed) {
    const [from] = slow.find(([, to]) => move < to) ?? [total];
    if (chapter === WALK && move < from) {
      show(WALK, Math.min(from, move + Math.ceil(speed * total / (200 + 10 * g))));
      return move === from ? 500 / speed : 40;
    }
    step(1);
    return (chapter === WALK && move < total ? 380 : 4500) / speed;
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    element("play").textContent = "Play";
  }

  function tick() {
    timer = setTimeout(tick, advance(Number(element("speed").value)));
    if (chapter === WHY) pause();
  }

  function toggle() {
    if (timer !== null) return pause();
    element("play").textContent = "Pause";
    if (chapter !== WHY) return tick();
    show(POINTS);
    timer = setTimeout(tick, 2000);
  }

  const jump = action => () => { pause(); action(); };
  const entries = turning.map(at => at.turn[0] - 1);
  const actions = {
    play: toggle,
    back: jump(() => step(-1)),
    next: jump(() => step(1)),
    cycle: jump(() => show(WALK, entries.find(entry => entry > move) ?? total)),
  };
  const keys = {
    " ": toggle, ArrowLeft: actions.back, ArrowRight: actions.next, n: actions.cycle,
    p: jump(() => show(WALK, entries.findLast(entry => entry < move) ?? 0)),
    Home: jump(() => show(POINTS)), End: jump(() => show(WHY)),
  };
  const tabs = document.querySelectorAll("nav button");
  tabs.forEach((tab, index) => tab.addEventListener("click", keys[index + 1] = jump(() => show(index, 0))));
  for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", action);
  element("scrub").max = total;
  element("scrub").addEventListener("input", jump(() => show(WALK, Number(element("scrub").value))));
  // The question starts just below the shortest tree, where the answer turns to no.
  Object.assign(element("asked"), { min: Math.max(0, L - 2), max: L + 1, value: L - 1 });
  element("asked").addEventListener("input", drawLadder);

  document.addEventListener("keydown", event => {
    // A focused control keeps the keys that it uses itself.
    const users = event.key === " " ? "button, select" : event.key.length > 1 ? "input, select" : "select";
    const action = keys[event.key] ?? keys[event.key.toLowerCase()];
    if (!action || event.target.closest?.(users) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  show(POINTS);
})();
