// Turns a form's times from the contest's zone to the reader's. The server is told which it is.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  for (const select of document.querySelectorAll("select[data-readers-zone]")) {
    if (![...select.options].some((option) => option.value === timeZone)) continue;
    select.value = timeZone;
    for (const input of select.form.querySelectorAll("input[data-moment]")) {
      const moment = new Date(input.dataset.moment);
      const onTheWall = new Date(moment - moment.getTimezoneOffset() * 60_000);
      input.value = onTheWall.toISOString().slice(0, "2000-01-01T00:00".length);
    }
  }
});

// A choice in a preview shows its result at once, so that what is confirmed is what was chosen.
document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-sends-itself]")) target.form.requestSubmit();
});
