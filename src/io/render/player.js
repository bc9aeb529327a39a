"use strict";
(() => {
  /** The move list shows this many moves at a time. */
  const PAGE = 1000;
  const element = id => document.getElementById(id);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const [starts, steps, lift, review] = JSON.parse(element("data").textContent);
  const { summary = "", losses = [], mistakes = [], stages = [] } = review ?? {};
  const still = matchMedia("(prefers-reduced-motion: reduce)");
  const pace = () => Number(element("speed").value);

  /** A picture whose pieces stand on `places`, and the steps that it can play from there. */
  class Board {
    constructor(picture, places, steps) {
      /** `origins` has where each step's piece came from. It is filled in as the steps are first played. */
      Object.assign(this, { picture, places, steps, pieces: picture.querySelectorAll(".piece"), origins: [], shown: 0 });
    }

    /** Shows the position after `target` steps. */
    show(target) {
      target = Math.max(0, Math.min(this.steps.length, target));
      const animated = Math.abs(target - this.shown) === 1 && !still.matches;
      const moved = new Map();
      while (this.shown !== target) {
        const forward = this.shown < target;
        const index = forward ? this.shown++ : --this.shown;
        const [piece, to] = this.steps[index];
        moved.set(piece, this.places[piece]);
        if (forward) this.origins[index] = this.places[piece];
        this.places[piece] = forward ? to : this.origins[index];
      }
      for (const [piece, from] of moved) {
        this.pieces[piece].setAttribute("transform", `translate(${this.places[piece].join(" ")})`);
        if (animated) glide(this.pieces[piece], from, this.places[piece]);
      }
    }
  }

  function glide(piece, from, to) {
    const path = lift === null ? [from, to] : [from, [from[0], lift], [to[0], lift], to];
    const frames = path.map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)` }));
    piece.animate(frames, { duration: Math.min(pace(), 600) * 0.85, easing: "ease-in-out" });
  }

  const played = new Board(element("played").querySelector("svg"), starts, steps);
  const captions = document.querySelectorAll("figcaption");
  const lossAt = index => losses.find(loss => loss.from <= index && index < loss.to);
  /** The loss on show, and the board that plays its better line. */
  let compared = null;
  let page = null;
  let timer = null;

  /** Puts the better line of a loss beside the game. With no loss, it takes that away. */
  function compare(loss) {
    compared?.board.picture.remove();
    compared = null;
    element("better").hidden = captions[0].hidden = !loss;
    for (const other of losses) other.button.setAttribute("aria-pressed", other === loss);
    if (!loss) return;
    played.show(loss.from);
    const picture = played.picture.cloneNode(true);
    element("better").prepend(picture);
    compared = { loss, board: new Board(picture, [...played.places], loss.steps) };
  }

  function listMoves() {
    const names = new Map(stages.length > 1 ? stages : []);
    const list = [];
    for (let index = page * PAGE; index < Math.min(steps.length, (page + 1) * PAGE); index++) {
      if (names.has(index)) list.push(make("h2", { textContent: names.get(index) }));
      const [, , words, textContent] = steps[index];
      const loss = lossAt(index);
      const button = make("button", { id: `move-${index + 1}`, textContent, title: `${index + 1}. ${words}`, tabIndex: -1 });
      button.classList.toggle("loss", loss !== undefined);
      button.classList.toggle("opens", loss?.from === index);
      button.classList.toggle("mistake", mistakes.includes(index));
      button.addEventListener("click", jump(() => (compare(loss), index + 1)));
      list.push(button);
    }
    element("moves").replaceChildren(...list);
  }

  function markCurrent(shown) {
    const wanted = Math.floor(Math.max(0, shown - 1) / PAGE);
    if (wanted !== page) {
      page = wanted;
      listMoves();
    }
    const list = element("moves");
    const current = element(`move-${shown}`);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "step");
    // Only the list scrolls, so the board stays in view.
    const top = current?.offsetTop ?? 0;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + (current?.offsetHeight ?? 0) - list.clientHeight));
  }

  function show(target) {
    document.getAnimations().forEach(animation => animation.cancel());
    played.show(target);
    const { shown } = played;
    if (compared && (shown < compared.loss.from || shown > compared.loss.to)) compare(undefined);
    if (compared) {
      const { loss, board } = compared;
      board.show(shown - loss.from);
      captions[0].textContent = `Played: ${shown - loss.from} of ${loss.to - loss.from}`;
      captions[1].textContent = loss.steps.length
        ? `Better: ${board.shown} of ${loss.steps.length}, ${loss.letters}`
        : "Better: no move";
    }
    element("scrub").value = shown;
    element("status").textContent = `Move ${shown} of ${steps.length}` + (shown ? `: ${steps[shown - 1][2]}` : "");
    markCurrent(shown);
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    element("play").textContent = "Play";
  }

  /** Play keeps within the loss on show. */
  const span = () => compared?.loss ?? { from: 0, to: steps.length };

  function tick() {
    show(played.shown + 1);
    if (played.shown < span().to) timer = setTimeout(tick, pace());
    else pause();
  }

  function toggle() {
    if (timer !== null) return pause();
    if (played.shown === span().to) show(span().from);
    element("play").textContent = "Pause";
    tick();
  }

  function jump(target) {
    return () => {
      pause();
      show(target());
    };
  }

  const actions = {
    first: jump(() => 0), back: jump(() => played.shown - 1), play: toggle,
    next: jump(() => played.shown + 1), last: jump(() => steps.length),
  };
  for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", action);
  element("scrub").max = steps.length;
  element("scrub").addEventListener("input", jump(() => Number(element("scrub").value)));

  for (const loss of losses) {
    loss.button = make("button", { textContent: `Moves ${loss.from + 1}\u2013${loss.to}: ${loss.lost} lost` });
    loss.button.setAttribute("aria-pressed", false);
    loss.button.addEventListener("click", jump(() => (compare(compared?.loss === loss ? undefined : loss), loss.from)));
    element("losses").append(loss.button);
  }
  Object.assign(element("summary"), { textContent: summary, hidden: !summary });
  element("losses").hidden = !losses.length;
  element("legend").hidden = !losses.length && !mistakes.length;

  const keys = {
    Home: actions.first, ArrowLeft: actions.back, " ": toggle, ArrowRight: actions.next, End: actions.last,
    Escape: () => compare(undefined),
  };
  document.addEventListener("keydown", event => {
    // A focused control takes the space bar, and the speed menu takes every key.
    const taken = event.target.closest?.(event.key === " " ? "nav button, select" : "select");
    if (taken || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });

  const followLink = jump(() => parseInt(location.hash.slice(1), 10) || 0);
  addEventListener("hashchange", followLink);
  followLink();
})();
