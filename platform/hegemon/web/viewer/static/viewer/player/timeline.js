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
  #listeners = [];

  /** `person` is the seat that the reader plays, in a game that is being played. */
  constructor({ frames, players }, person = null) {
    this.players = players;
    this.person = this.witness = person;
    for (const frame of frames) this.add(frame);
  }

  add(frame) {
    this.frames.push(frame);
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

  follow(listener) {
    this.#listeners.push(listener);
  }

  go(index, { witness = this.witness, motionMs = 420 } = {}) {
    const target = Math.max(0, Math.min(this.last, index));
    this.motionMs = target === this.index + 1 ? motionMs : 0;
    this.index = target;
    this.witness = witness;
    for (const listener of this.#listeners) listener();
  }

  /** The nearest frame, in this direction, that closes a turn. */
  turn(direction) {
    let index = this.index + direction;
    const isMidTurn = () =>
      this.frames[index].midRound || this.frames[index].seat === this.frames[index + 1].seat;
    while (index > 0 && index < this.last && isMidTurn()) index += direction;
    return index;
  }

  sees(seat) {
    return this.witness === null || this.witness === seat;
  }

  hasForfeited(seat) {
    const at = this.frames.findIndex((frame) => frame.forfeit && frame.seat === seat);
    return at >= 0 && at <= this.index;
  }

  text(frame = this.frame) {
    return frame.seen?.[this.witness] ?? frame.text;
  }

  title(frame = this.frame) {
    const named = { start: "The start", end: "The result" }[frame.anchor];
    return named ?? `Move ${parseInt(frame.anchor, 10)}`;
  }

  hash(frame = this.frame) {
    return `#move=${frame.anchor}${this.witness === null ? "" : `&seat=${this.witness}`}`;
  }

  /** A move or a seat that this game lacks is ignored. */
  goToHash(hash) {
    const asked = new URLSearchParams(hash.slice(1));
    const index = this.frames.findIndex((frame) => frame.anchor === asked.get("move"));
    const seat = this.players.findIndex((_, seat) => String(seat) === asked.get("seat"));
    this.go(index < 0 ? this.index : index, { witness: seat < 0 ? null : seat });
  }
};
