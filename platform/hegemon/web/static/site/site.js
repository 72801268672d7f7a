// What every page does. It runs before the page is drawn, so that a chosen theme does not flash.
"use strict";

{
  const root = document.documentElement;
  const on = (type, selector, act) =>
    document.addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) act(element, event);
    });

  // Browsers can be set to refuse storage, and then throw.
  const storage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };

  const theme = storage((kept) => kept.getItem("theme"));
  if (theme) root.dataset.theme = theme;
  on("click", "[data-switch-theme]", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    root.dataset.theme = next;
    storage((kept) => (next === system ? kept.removeItem("theme") : kept.setItem("theme", next)));
  });

  document.addEventListener("DOMContentLoaded", () => {
    for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
      const [row, own] = [tab.parentElement, tab].map((node) => node.getBoundingClientRect());
      tab.parentElement.scrollLeft = own.x - row.x - (row.width - own.width) / 2;
    }
  });

  const inFull = new Intl.DateTimeFormat(undefined, {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });
  const relative = new Intl.RelativeTimeFormat("en", { style: "short" });

  function distance(moment) {
    const seconds = (moment - Date.now()) / 1000;
    for (const [unit, length] of Object.entries({ day: 86400, hour: 3600, minute: 60 })) {
      if (Math.abs(seconds) >= length) return relative.format(Math.trunc(seconds / length), unit);
    }
    return seconds > 5 ? "in under a minute" : "just now";
  }

  function showTimes() {
    for (const time of document.querySelectorAll("time[data-style]")) {
      const moment = new Date(time.dateTime);
      time.title = inFull.format(moment);
      const text = time.dataset.style === "ago" ? distance(moment) : time.title;
      if (time.textContent !== text) time.textContent = text;
    }
  }
  document.addEventListener("DOMContentLoaded", showTimes);
  document.addEventListener("htmx:afterSwap", showTimes);
  setInterval(showTimes, 30_000);

  // A live part waits while nobody can see it, and while replacing it would undo the reader's work.
  const isInUse = (part) =>
    part.querySelector(":focus-visible, :active, details[open]") ||
    (!getSelection().isCollapsed && getSelection().containsNode(part, true));
  on("htmx:beforeRequest", "[data-live]", (part, event) => {
    if (event.target === part && (document.hidden || isInUse(part))) event.preventDefault();
  });
  on("htmx:beforeSwap", "[data-live]", (part, { detail }) => {
    // After a log-out, the answer is another page.
    const isElsewhere = new URL(detail.xhr.responseURL).pathname !== location.pathname;
    if (detail.requestConfig.elt === part && (isElsewhere || isInUse(part))) detail.shouldSwap = false;
  });

  // A live part that cannot be refreshed must not pass for the present state.
  for (const failure of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
    on(failure, "[data-live]", (part, event) => {
      if (event.target !== part) return;
      part.dataset.stale = "";
      if (document.getElementById("stale")) return;
      const notice = Object.assign(document.createElement("p"), { id: "stale", className: "notice danger" });
      notice.setAttribute("role", "alert");
      notice.textContent = `This page has not been able to update since ${inFull.format(new Date())}. What it shows may be out of date. It keeps trying.`;
      document.getElementById("main").prepend(notice);
    });
  }
  on("htmx:afterSwap", "[data-live]", () => {
    if (!document.querySelector("[data-stale]")) document.getElementById("stale")?.remove();
  });

  // A wide table stays scrolled to where the reader left it.
  const offsets = new Map();
  const regionsOf = (part) => [...part.querySelectorAll(".scrolls")];
  on("htmx:beforeSwap", "[data-live]", (part) =>
    offsets.set(part.id, regionsOf(part).map((region) => region.scrollLeft)),
  );
  on("htmx:afterSwap", "[data-live]", (part) =>
    regionsOf(part).forEach((region, index) => (region.scrollLeft = offsets.get(part.id)?.[index] ?? 0)),
  );

  on("click", "[data-go-back]", () => history.back());

  // The server does a form once in any case, but only its first answer can show a new secret.
  on("click", "form[method=post] button:not([type=button])", (_, event) => {
    if (event.detail > 1) event.preventDefault();
  });

  on("click", "[data-confirm]", (button, event) => {
    if (!confirm(button.dataset.confirm)) event.preventDefault();
  });

  on("click", "[data-copy]", async (button) => {
    const source = document.getElementById(button.dataset.copy);
    getSelection().selectAllChildren(source);
    // Without TLS there is no clipboard, and the selection has to do.
    await navigator.clipboard?.writeText(source.textContent).then(
      () => (button.textContent = "Copied"),
      () => {},
    );
  });
}
