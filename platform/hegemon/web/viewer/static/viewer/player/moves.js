// The list of moves. Each is a link, and only the current one is a tab stop.
"use strict";

Hegemon.moves = (timeline) => {
  const { html, icon } = Hegemon.dom;
  const { frames } = timeline;

  const sentences = frames.map(() => html("span"));
  const links = frames.map((frame, index) =>
    html(
      "a",
      {
        class: frame.forfeit ? "forfeit" : "seat" in frame && `seat-${frame.seat}`,
        tabindex: -1,
        click(event) {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          timeline.go(index);
        },
      },
      html("small", {}, "seat" in frame && parseInt(frame.anchor, 10)),
      sentences[index],
      frame.notes?.some((note) => note.log) && icon("lock"),
    ),
  );

  const list = html("div", { class: "move-list", keydown: stepWithArrows });
  let chapter;
  frames.forEach((frame, index) => {
    if (index === 0 || frame.chapter !== frames[index - 1].chapter) {
      chapter = html("ol");
      const untitled = frames.some((one) => one.chapter) ? timeline.title(frame) : "Moves";
      const heading = html("h3", { class: "eyebrow" }, frame.chapter ?? untitled);
      list.append(html("div", {}, heading, chapter));
    }
    chapter.append(html("li", {}, links[index]));
  });

  function stepWithArrows(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    timeline.go(timeline.index + step);
  }

  let witness;
  let current = links[0];

  function retell() {
    witness = timeline.witness;
    frames.forEach((frame, index) => {
      sentences[index].textContent = timeline.text(frame);
      links[index].href = timeline.hash(frame);
    });
  }

  // Not scrollIntoView, which would move the page too.
  function centre() {
    list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
  }

  timeline.follow(() => {
    if (witness !== timeline.witness) retell();
    current.removeAttribute("aria-current");
    current.tabIndex = -1;
    current = links[timeline.index];
    current.setAttribute("aria-current", "step");
    current.tabIndex = 0;
    if (list.contains(document.activeElement)) current.focus({ preventScroll: true });
    centre();
  });
  new ResizeObserver(centre).observe(list);

  const heading = html("h2", { class: "visually-hidden" }, "Moves");
  return html("section", { class: "moves panel" }, heading, list);
};
