// Puts the parts on the page, and keeps the address in step. It knows no game: a game's script
// may add to Hegemon.tables a function from the timeline and the setting to its table's element.
"use strict";

{
  const { html, icon } = Hegemon.dom;
  const root = document.getElementById("viewer");
  const data = JSON.parse(document.getElementById("viewer-data").textContent);
  const timeline = new Hegemon.Timeline(data);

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
    const change = () =>
      timeline.go(timeline.index, { witness: select.value ? Number(select.value) : null });
    const select = html(
      "select",
      { id: "viewer-witness", change },
      html("option", { value: "" }, "Everything"),
      data.players.map(({ name }, seat) =>
        html("option", { value: seat }, `What seat ${seat} saw: ${name}`),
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
    timeline.follow(() => {
      const { chapter, forfeit, anchor, mistake, seat } = timeline.frame;
      // Advice may name a card in the mover's hand.
      const isAdvised = mistake && timeline.sees(seat);
      advice.textContent = isAdvised ? `${mistake.cost}. Better: ${mistake.advice}` : "";
      title.textContent = [chapter, timeline.title()].filter(Boolean).join(" · ");
      sentence.textContent = timeline.text();
      node.dataset.kind = forfeit ? "forfeit" : anchor === "end" ? "result" : "move";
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
      hint(["←", "→"], "move"),
      hint(["Shift", "←", "→"], "turn"),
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

  const review = data.review && Hegemon.review(timeline, data.setting.measures, data.review);
  const table = (Hegemon.tables[data.game] ?? Hegemon.scene)(timeline, data.setting);
  root.replaceChildren(
    html(
      "div",
      { class: "theatre" },
      html("div", { class: "stage" }, table),
      html("div", { class: "console panel" }, caption(), Hegemon.transport(timeline, root)),
      html("div", { class: "race-panel panel" }, Hegemon.race(timeline, data.setting.measures)),
      review,
      html(
        "div",
        { class: "viewer-options" },
        data.siblings.length > 1 && siblings(),
        data.playOn && Hegemon.playOn(timeline, data.playOn),
        witness(),
        share(),
      ),
      html(
        "div",
        { class: "commentary" },
        data.owned.length > 0 && Hegemon.notes(timeline),
        Hegemon.moves(timeline),
      ),
    ),
    keys(),
  );
  timeline.goToHash(location.hash);
  keepAddress();
}
