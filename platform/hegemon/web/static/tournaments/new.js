// Finding and ticking bots in a long list.
"use strict";

{
  const picker = document.querySelector(".picker");
  const rows = () => [...picker.querySelectorAll("[type=checkbox]")].map((box) => [box, box.closest("div")]);
  const search = picker.querySelector("[type=search]");

  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    for (const [, row] of rows()) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
  // Enter would announce the tournament.
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());

  for (const button of picker.querySelectorAll("[data-tick]")) {
    button.addEventListener("click", () => {
      for (const [box, row] of rows()) if (!row.hidden) box.checked = button.dataset.tick === "all";
      picker.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }
}
