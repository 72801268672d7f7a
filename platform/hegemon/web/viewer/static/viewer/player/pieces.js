// The pieces in a picture. It is only ever handled as text, and never becomes part of the page.
"use strict";

{
  const NAMED = /<g\s[^>]*?\bdata-piece=(["'])(.*?)\1[^>]*(?<!\/)>/g;
  const PLACE = /\btransform=["']\s*translate\(\s*([-\d.e]+)[\s,]+([-\d.e]+)/;
  const VIEW_BOX = /<svg\b[^>]*?\bviewBox=["']([^"']*)/;
  // What `Picture.pieces` writes. Its discs have no names.
  const DISCS = /<path d="((?:M[-\d.]+ [-\d.]+l0 0)+)"([^>]*)\/>/g;
  const LONGEST_STEP = 1.5;
  const DISCS_AHEAD = 8;

  const placeIn = (tag) => PLACE.exec(tag)?.slice(1).map(Number);
  const distance = ([x1, y1], [x2, y2]) => Math.hypot(x2 - x1, y2 - y1);

  const viewBox = (picture) => VIEW_BOX.exec(picture)?.[1].trim().split(/[\s,]+/).map(Number);

  function named(picture) {
    const found = [...picture.matchAll(NAMED)].map(([tag, , name]) => ({ tag, name, place: placeIn(tag) }));
    return new Map(found.filter(({ place }) => place).map((piece) => [piece.name, piece]));
  }

  function words({ tag }) {
    const own = tag.match(/\bdata-(piece|details)=("[^"]*"|'[^']*')/g).join(" ");
    const node = new DOMParser().parseFromString(`<g ${own}/>`, "text/xml").documentElement;
    return ["data-piece", "data-details"].map((name) => node.getAttribute(name) ?? "");
  }

  /** The picture with more inside each named piece. */
  const adding = (picture, more) =>
    picture.replace(NAMED, (tag, _, name) => tag + (more(name, placeIn(tag)) || ""));

  /** An image may move by itself, with no script. A piece that wraps round an edge just appears. */
  function gliding(former, picture, ms, [, , width, height]) {
    const before = named(former);
    return adding(picture, (name, to) => {
      const from = before.get(name)?.place;
      if (!from || !to || !distance(from, to)) return "";
      const [across, down] = [Math.abs(to[0] - from[0]) / width, Math.abs(to[1] - from[1]) / height];
      if (Math.max(across, down) > 0.8) return "";
      const path = `from="${from.join(" ")}" to="${to.join(" ")}" dur="${ms}ms"`;
      return `<animateTransform attributeName="transform" type="translate" ${path}/>`;
    });
  }

  /** Discs of one look are known by their order, if each has moved by a cell at most. */
  function glidingDiscs(former, picture, ms) {
    const places = (path) => path.split("M").slice(1).map((disc) => disc.split(" ").map(parseFloat));
    const before = [...former.matchAll(DISCS)];
    return picture.replace(DISCS, (tag, path, look) => {
      const at = before.findIndex((other) => other[2] === look);
      const [old, now] = [at < 0 ? [] : places(before.splice(at, 1)[0][1]), places(path)];
      const [fewer, more] = [old, now].sort((one, other) => one.length - other.length);
      const taken = new Set(more.map(String));
      if (fewer.every((place) => taken.has(String(place)))) return tag; // they only came or went
      let next = 0;
      const starts = now.map((to) => {
        const skipped = old.slice(next, next + DISCS_AHEAD).findIndex((from) => distance(from, to) <= LONGEST_STEP);
        next += skipped + 1;
        return skipped < 0 ? to : old[next - 1];
      });
      const from = starts.map(([x, y]) => `M${x} ${y}l0 0`).join("");
      return `${tag.slice(0, -2)}><animate attributeName="d" from="${from}" to="${path}" dur="${ms}ms"/></path>`;
    });
  }

  Hegemon.pieces = { viewBox, named, words, distance, adding, gliding, glidingDiscs };
}
