// Puts the parts on the page, and keeps the address in step. It knows no game: a game's script
// may add to Hegemon.tables a function from the timeline and the setting to its table's element.
"use strict";

{
  const { html, icon } = Hegemon.dom;
  const root = document.getElementById("viewer");
  const data = JSON.parse(document.getElementById("viewer-data").textContent);
  const tracks = Hegemon.tracks(data);
  const timeline = new Hegemon.Timeline({ ...data, frames: [{ anchor: "start" }] });

  function siblings() {
    function link({ label, url, current }) {
      const node = html("a", { class: "button small", "aria-current": current && "page" }, label);
      // Where deals are paired, a seat is dealt the same, so its view is the one to compare.
      const seat = () => (timeline.witness === null ? "" : `#seat=${timeline.witness}`);
      timeline.follow(() => node.setAttribute("href", url + seat()));
      return node;
    }
    return html(
      "nav",
      { "aria-label": "Games of this match" },
      html("span", { class: "eyebrow" }, "Same match"),
      data.siblings.map(link),
    );
  }

  function witness() {
    const isShared = (name) => data.players.filter((player) => player.name === name).length > 1;
    const change = () =>
      timeline.go(timeline.index, { witness: select.value ? Number(select.value) : null });
    const select = html(
      "select",
      { id: "viewer-witness", change },
      html("option", { value: "" }, "Everything"),
      data.players.map(({ name }, seat) =>
        html("option", { value: seat }, `What ${name}${isShared(name) ? ` in seat ${seat}` : ""} saw`),
      ),
    );
    timeline.follow(() => (select.value = timeline.witness ?? ""));
    const label = html("label", { class: "eyebrow", for: select.id }, "Show");
    return html("div", { class: "witness" }, label, select);
  }

  function share() {
    const label = html("span", { "aria-live": "polite" });
    async function copy() {
      history.replaceState(history.state, "", timeline.hash());
      try {
        await navigator.clipboard.writeText(location.href);
        label.textContent = "Copied";
      } catch {
        // Browsers keep the clipboard from a site that is served without TLS.
        window.prompt("The link to this move:", location.href);
      }
    }
    timeline.follow(() => {
      if (label.textContent !== "Copy link") label.textContent = "Copy link";
    });
    return html(
      "button",
      { type: "button", class: "button small", click: copy },
      icon("link"),
      label,
    );
  }

  function caption() {
    const [title, sentence] = [html("span", { class: "eyebrow" }), html("span")];
    const node = html("p", { class: "caption", "aria-live": "polite", "aria-atomic": "true" });
    const advice = html("span", { class: "advice" });
    node.append(title, " ", sentence, advice);
    timeline.followCalmly(() => {
      const { chapter, forfeit, anchor, mistake } = timeline.frame;
      // Advice may name a card in the mover's hand.
      const isAdvised = mistake && timeline.sees(mistake.seat);
      advice.replaceChildren(...(isAdvised ? [`${mistake.cost}. ${mistake.advice}`, ...mistake.tryIt()] : []));
      title.textContent = [chapter, timeline.title()].filter(Boolean).join(" · ");
      sentence.textContent = timeline.text();
      node.dataset.kind = forfeit ? "forfeit" : anchor === "end" ? "result" : timeline.hasRounds ? "round" : "move";
    });
    return node;
  }

  function keys() {
    const hint = (names, text) =>
      html(
        "span",
        {},
        names.flatMap((name) => [html("kbd", {}, name), " "]),
        text,
      );
    return html(
      "p",
      { class: "keys" },
      hint(["Space"], "play"),
      hint(["←", "→"], timeline.hasRounds ? "round" : "move"),
      hint(["Shift", "←", "→"], timeline.hasRounds ? "ten rounds" : "turn"),
      hint(["Home", "End"], "start and result"),
    );
  }

  function keepAddress() {
    let timer;
    timeline.follow(() => {
      // Browsers refuse a page that rewrites its address many times a second.
      clearTimeout(timer);
      timer = setTimeout(() => history.replaceState(history.state, "", timeline.hash()), 150);
    });
    window.addEventListener("hashchange", () => {
      if (/^#(move|seat)=/.test(location.hash)) timeline.goToHash(location.hash);
    });
    // The page around the viewer may link to a move, from where the table cannot be seen.
    document.addEventListener("click", ({ target }) => {
      const link = target.closest('a[href^="#move="]');
      if (!link || root.contains(link)) return;
      const anchor = new URLSearchParams(link.hash.slice(1)).get("move");
      link.setAttribute("href", timeline.hash({ anchor })); // which keeps the chosen seat's view
      root.scrollIntoView();
    });
  }

  const status = html("p", { class: "viewer-status", role: "status" }, "Loading the game…");
  const stage = html("div", { class: "stage" }, status);
  const theatre = html("div", { class: "theatre" }, stage);
  const ownTable = Hegemon.tables[data.game];

  function complete({ frames: [start, ...frames], setting }, owned) {
    Object.assign(timeline.frames[0], start);
    timeline.positions[0] = { ...start.changes };
    for (const frame of frames) timeline.add(frame);
    const review = data.review && Hegemon.review(timeline, setting.measures, data.review, data.playOn);
    const notes = owned && Hegemon.notes(timeline, tracks, owned);
    if (ownTable) stage.prepend(ownTable(timeline, setting));
    const parts = [
      html("div", { class: "console panel" }, caption(), Hegemon.transport(timeline, root), witness()),
      html("div", { class: "race-panel panel" }, Hegemon.race(timeline, setting.measures)),
      html(
        "div",
        { class: "viewer-options" },
        data.siblings.length > 1 && siblings(),
        data.playOn && Hegemon.playOn(timeline, data.playOn),
        share(),
      ),
      review,
      html("div", { class: "commentary" }, notes, Hegemon.moves(timeline)),
    ];
    theatre.append(...parts.filter(Boolean));
    root.append(keys());
    timeline.follow(() => (status.hidden = true));
    timeline.goToHash(location.hash);
    keepAddress();
    // On a phone, the site's header would push the move off the screen.
    const isCutOff = theatre.querySelector(".console").getBoundingClientRect().bottom > innerHeight;
    if (timeline.index > 0 && isCutOff && scrollY === 0) root.scrollIntoView();
  }

  /** The first picture comes before all else, and the controls follow it. */
  async function begin() {
    root.replaceChildren(theatre);
    if (!ownTable) {
      stage.prepend(Hegemon.scene(timeline, tracks.scene));
      timeline.goToHash(location.hash);
      await tracks.load(tracks.seenBy(timeline.witness)).loaded;
    }
    const logs = data.owned.length > 0 && tracks.load("logs").loaded;
    complete(...(await Promise.all([tracks.load("story").loaded, logs])));
  }

  tracks.onerror = ({ message }) => ([status.textContent, status.hidden] = [message, false]);
  begin().catch(tracks.onerror);
}
