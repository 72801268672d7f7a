// The steps are replaced whole as they change, which a screen reader would not tell.
"use strict";

document.addEventListener("htmx:afterSwap", () => {
  const latest = [...document.querySelectorAll("[data-announce]")].at(-1)?.textContent ?? "";
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== latest) announcer.textContent = latest;
});
