// Where in the game the reader is, and through whose eyes. Every other part follows this.
"use strict";

Hegemon.Timeline = class {
  frames = [];
  positions = [];
  index = 0;
  /** The seat whose knowledge is shown, or null for everything. */
  witness = null;
  /** How long the last step may take to animate; 0 after a jump. */
  motionMs = 0;
  /** Whether the picture for this frame has yet to come. */
  isLoading = false;
  /** Whether the last step was one of fast play. */
  isRacing = false;
  /** Whether seats move at once. A frame is then a round, with the moves of all its `seats`. */
  hasRounds = false;
  /** By seat, the frame of its forfeit. */
  forfeits = [];
  /** In a game that is being played, the seats that are to move after the last frame. */
  waiting = [];
  #listeners = [];

  /** `person` is the seat that the reader plays, in a game that is being played. */
  constructor({ frames, players }, person = null) {
    this.players = players;
    this.person = this.witness = person;
    for (const frame of frames) this.add(frame);
  }

  add(frame) {
    const { seats = [], forfeit } = frame;
    const { made = 0, round = 0 } = this.frames.at(-1) ?? {};
    const moves = forfeit ? 0 : seats.length;
    if (forfeit) this.forfeits[seats[0]] = this.frames.length;
    this.hasRounds ||= moves > 1;
    const seat = seats.length === 1 ? seats[0] : null;
    this.frames.push({ ...frame, seats, seat, made: made + moves, round: round + (moves > 0) });
    this.positions.push({ ...this.positions.at(-1), ...frame.changes });
  }

  get last() {
    return this.frames.length - 1;
  }

  get isOver() {
    return this.frame.anchor === "end";
  }

  get frame() {
    return this.frames[this.index];
  }

  /** The frame in which a move is made, or -1. */
  indexOfMove(move) {
    return this.frames.findIndex(({ made }) => made > move);
  }

  follow(listener) {
    this.#listeners.push(listener);
  }

  /** For what nobody can read during fast play. It then follows only a few times a second. */
  followCalmly(listener) {
    const CALM_MS = 200;
    let timer = null;
    function now() {
      clearTimeout(timer);
      timer = null;
      listener();
    }
    this.follow(() => (this.isRacing ? (timer ??= setTimeout(now, CALM_MS)) : now()));
  }

  go(index, { witness = this.witness, motionMs = 420, isRacing = false } = {}) {
    const target = Math.max(0, Math.min(this.last, index));
    this.motionMs = target === this.index + 1 ? motionMs : 0;
    this.index = target;
    this.witness = witness;
    this.isRacing = isRacing;
    for (const listener of this.#listeners) listener();
  }

  /** The nearest frame, in this direction, that closes a turn. With rounds, ten away. */
  turn(direction) {
    if (this.hasRounds) return this.index + 10 * direction;
    let index = this.index + direction;
    const isMidTurn = () => this.frames[index].seat === this.frames[index + 1].seat;
    while (index > 0 && index < this.last && isMidTurn()) index += direction;
    return index;
  }

  sees(seat) {
    return this.witness === null || this.witness === seat;
  }

  isToMove(seat) {
    const next = this.frames[this.index + 1];
    return (next?.seats ?? this.waiting).includes(seat);
  }

  hasForfeited(seat) {
    return this.forfeits[seat] <= this.index;
  }

  text(frame = this.frame) {
    return frame.seen?.[this.witness] ?? frame.text;
  }

  /** A forfeit has that of the move or round that follows it. */
  number(frame) {
    return this.hasRounds ? frame.round + !!frame.forfeit : parseInt(frame.anchor, 10);
  }

  title(frame = this.frame) {
    const named = { start: "The start", end: "The result" }[frame.anchor];
    return named ?? `${this.hasRounds ? "Round" : "Move"} ${this.number(frame)}`;
  }

  hash(frame = this.frame) {
    return `#move=${frame.anchor}${this.witness === null ? "" : `&seat=${this.witness}`}`;
  }

  /** A move or a seat that this game lacks is ignored. */
  goToHash(hash) {
    const asked = new URLSearchParams(hash.slice(1));
    const move = asked.get("move");
    let index = this.frames.findIndex((frame) => frame.anchor === move);
    if (index < 0 && /^\d+(\.\d+)?$/.test(move)) index = this.indexOfMove(parseInt(move, 10));
    const seat = this.players.findIndex((_, seat) => String(seat) === asked.get("seat"));
    this.go(index < 0 ? this.index : index, { witness: seat < 0 ? null : seat });
  }
};
