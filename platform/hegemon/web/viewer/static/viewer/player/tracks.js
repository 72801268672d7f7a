// Reads a replay's tracks, part by part: from the site, or from an offline page itself.
"use strict";

Hegemon.tracks = (data) => {
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const parts = new Map();

  function unpack(name) {
    const text = atob(data.contents[data.parts[name]]);
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
  }

  async function download(name) {
    for (let ms = 500; ; ms = Math.min(1.5 * ms, 3000)) {
      const response = await fetch(`${data.tracks}${name}?${data.edition}`).catch(() => null);
      if (response?.status === 200) return response.json();
      if (response?.status !== 202) {
        const refusal = await response?.json().catch(() => null);
        throw new Error(refusal?.detail ?? "The site did not send this game. Load the page again.");
      }
      await pause(ms * (0.5 + Math.random())); // so that a crowd does not ask all at once
    }
  }

  function load(track, number = 0) {
    const name = `${track}/${number}`;
    if (!parts.has(name)) {
      const part = { name, value: null };
      part.loaded = (data.contents ? unpack(name) : download(name)).then((value) => (part.value = value));
      part.loaded.catch((error) => {
        parts.delete(name); // the next step tries again
        tracks.onerror(error);
      });
      parts.set(name, part);
    }
    return parts.get(name);
  }

  const seenBy = (witness) => (witness === null ? "all" : `seat${witness}`);
  const partOf = (index) => Math.ceil(index / data.framesInAPart);

  /** The part with this frame. Until it has come, null, and then `retry` is called. */
  function at(track, index, retry) {
    const part = load(track, partOf(index));
    if (!part.value && !part.retries?.has(retry)) {
      (part.retries ??= new Set()).add(retry);
      part.loaded.then(retry, () => {});
    }
    return part.value && part;
  }

  let unrolled = {};
  let fetching = null;

  /** All the parts, one at a time and from here on, so that a later jump need not wait. */
  async function fetchAhead(track, index, last) {
    if (fetching === track) return;
    fetching = track;
    const count = partOf(last) + 1;
    for (let ahead = 0; ahead < count && fetching === track; ahead += 1) {
      await load(track, (partOf(index) + ahead) % count).loaded.catch(() => (ahead = count));
    }
  }

  function scene({ witness, index, last }, retry) {
    const track = seenBy(witness);
    const part = at(track, index, retry);
    if (index > 0) fetchAhead(track, index, last);
    if (!part) return null;
    if (unrolled.name !== part.name) unrolled = { name: part.name, scenes: Hegemon.unroll(part.value) };
    return unrolled.scenes[index && (index - 1) % data.framesInAPart];
  }

  const tracks = { load, at, seenBy, scene, onerror() {} };
  return tracks;
};
