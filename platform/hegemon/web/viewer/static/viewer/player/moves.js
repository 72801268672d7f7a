// The list of moves. Each is a link, and only the current one is a tab stop.
"use strict";

Hegemon.moves = (timeline) => {
  const { html, icon } = Hegemon.dom;
  const { frames } = timeline;

  const list = html("div", { class: "move-list", keydown: stepWithArrows });
  const [sentences, links] = [[], []];
  let chapter;

  function add(frame, index) {
    function click(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      timeline.go(index);
    }
    const kind = frame.forfeit ? "forfeit" : frame.seat !== null && `seat-${frame.seat}`;
    sentences[index] = html("span");
    links[index] = html(
      "a",
      { class: kind, tabindex: -1, click },
      html("small", {}, frame.seats.length > 0 && timeline.number(frame)),
      sentences[index],
      frame.mistake && html("b", { class: `badge ${frame.mistake.grade}` }, frame.mistake.cost),
      frame.logs && icon("lock"),
    );
    if (index === 0 || frame.chapter !== frames[index - 1].chapter) {
      chapter = html("ol");
      // A live game does not know yet whether chapters will follow its start.
      const untitled = index ? timeline.title(frame) : timeline.hasRounds ? "Rounds" : "Moves";
      const heading = html("h3", { class: "eyebrow" }, frame.chapter ?? untitled);
      list.append(html("div", {}, heading, chapter));
    }
    chapter.append(html("li", {}, links[index]));
  }

  function stepWithArrows(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    timeline.go(timeline.index + step);
  }

  let witness;
  let current;

  function retell() {
    witness = timeline.witness;
    frames.forEach((frame, index) => {
      sentences[index].textContent = timeline.text(frame);
      if (frame.mistake && timeline.sees(frame.mistake.seat)) {
        sentences[index].append(html("i", { class: "advice" }, frame.mistake.advice));
      }
      links[index].href = timeline.hash(frame);
    });
  }

  // Not scrollIntoView, which would move the page too.
  function centre() {
    list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
  }

  timeline.followCalmly(() => {
    const known = links.length;
    frames.slice(known).forEach((frame, at) => add(frame, known + at));
    if (witness !== timeline.witness || links.length > known) retell();
    current?.removeAttribute("aria-current");
    current?.setAttribute("tabindex", -1);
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
