// A page that reloads itself must not throw the reader back to the first round.
"use strict";

{
  let scrolled = 0;
  document.addEventListener("htmx:beforeSwap", () => (scrolled = document.getElementById("bracket")?.scrollLeft));
  document.addEventListener("htmx:afterSwap", () => document.getElementById("bracket")?.scrollTo({ left: scrolled }));
}
