// The upload form works without this. With it a file can be dropped, an oversize one is refused
// before it is sent, and a refusal loses neither the file nor the code.
"use strict";

{
  const MIB = 1024 * 1024;
  const byId = (id) => document.getElementById(id);
  const form = byId("upload");
  const { name, file, code, language } = form.elements;
  const starters = JSON.parse(byId("starters").textContent);
  const invitation = byId("chosen").textContent;

  function complain(...problems) {
    const notice = (textContent) =>
      Object.assign(document.createElement("p"), { className: "notice danger", textContent });
    byId("problems").replaceChildren(...problems.map(notice));
    if (problems.length) byId("problems").scrollIntoView({ block: "nearest" });
  }

  function sizeProblems() {
    const [chosen] = file.files;
    const { mostMib, mostPasted } = form.dataset;
    if (chosen?.size > mostMib * MIB) {
      return [
        `${chosen.name} is ${Math.ceil(chosen.size / MIB)} MiB, and the limit is ${mostMib} MiB. ` +
          "Leave out virtual environments, build folders and data that the bot does not read.",
      ];
    }
    const isTooLong = !chosen && code.value.length > mostPasted;
    return isTooLong ? ["That is too long to paste. Upload it as a file."] : [];
  }

  // Choosing a file

  function showChoice() {
    const [chosen] = file.files;
    byId("chosen").textContent = chosen?.name ?? invitation;
    byId("forget").hidden = !chosen;
    form.classList.toggle("has-file", Boolean(chosen));
    code.disabled = language.disabled = Boolean(chosen);
    const stem = chosen?.name.replace(/(\.tar)?\.\w+$/, "").slice(0, name.maxLength);
    if (stem && !name.value && stem.toLowerCase() !== "main") name.value = stem;
    complain(...sizeProblems());
  }
  file.addEventListener("change", showChoice);
  addEventListener("pageshow", () => {
    setSending(false);
    if (file.files.length) showChoice();
  });
  byId("forget").addEventListener("click", () => {
    file.value = "";
    showChoice();
    code.focus();
  });

  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    form.classList.add("is-target");
  });
  document.addEventListener("dragleave", () => form.classList.remove("is-target"));
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    form.classList.remove("is-target");
    const { files, items } = event.dataTransfer;
    if (files.length !== 1 || items[0].webkitGetAsEntry()?.isDirectory) {
      return complain("Drop one file. If the bot has several, zip its folder and drop the zip.");
    }
    file.files = files;
    showChoice();
  });

  // Agreeing to replace one bot is not agreeing to replace another.
  name.addEventListener("input", () => {
    if (!byId("replace")) return;
    byId("replace").hidden = true;
    byId("id_replace").checked = false;
  });

  // Editing

  language.addEventListener("change", () => {
    const isUntouched = Object.values(starters).includes(code.value);
    if (isUntouched) code.value = starters[language.value] ?? code.value;
  });

  // Another game's tab loads this page again, so what was typed goes along.
  const DRAFT = "hegemon-upload-draft";
  document.querySelector('nav[aria-label="Game"]')?.addEventListener("click", (event) => {
    if (!event.target.closest("a")) return;
    const isUntouched = Object.values(starters).includes(code.value);
    const draft = { name: name.value, language: language.value, code: !isUntouched && code.value };
    sessionStorage.setItem(DRAFT, JSON.stringify(draft));
  });
  const draft = JSON.parse(sessionStorage.getItem(DRAFT));
  sessionStorage.removeItem(DRAFT);
  if (draft && byId("replace")) {
    name.value = draft.name;
    if ([...language.options].some(({ value }) => value === draft.language)) language.value = draft.language;
    code.value = draft.code || (starters[language.value] ?? code.value);
  }

  // Tab stays the way out of the editor, so a new line at least keeps its indent.
  code.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return form.requestSubmit();
    const line = code.value.slice(0, code.selectionStart).split("\n").at(-1);
    const indent = line.match(/^\s*/)[0] + (/[:{]$/.test(line) ? "    " : "");
    document.execCommand("insertText", false, `\n${indent}`); // which, unlike a new value, can be undone
  });

  // Sending

  function setSending(isSending) {
    byId("send").disabled = isSending;
    byId("sent").hidden = !isSending;
  }

  function settle({ response, responseURL, status }) {
    const landing = responseURL && new URL(responseURL);
    if (landing && landing.searchParams.has("next")) {
      complain("You have been logged out. Log in again in another tab, then upload.");
    } else if (landing && landing.pathname !== location.pathname) {
      return location.assign(landing);
    } else {
      if (response?.querySelector("#replace:not([hidden])")) byId("replace").hidden = false;
      const found = response?.querySelectorAll("#problems p, .errorlist li") ?? [];
      for (const lineBreak of response?.querySelectorAll("br") ?? []) lineBreak.replaceWith("\n");
      const problems = [...found].map((problem) => problem.textContent);
      const fallback = status ? `The site answered ${status}.` : "The site could not be reached.";
      complain(...(problems.length ? problems : [`${fallback} Nothing is lost: try again.`]));
    }
    setSending(false);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const problems = sizeProblems();
    complain(...problems);
    if (problems.length || byId("send").disabled) return;

    const request = Object.assign(new XMLHttpRequest(), { responseType: "document" });
    request.upload.addEventListener("progress", ({ loaded, total }) => {
      byId("sent").value = total && loaded / total;
    });
    request.addEventListener("loadend", () => settle(request));
    request.open("POST", form.action);
    const fields = new FormData(form);
    // Logging in again, in another tab, changes the token. The page's own still names the form.
    const token = document.cookie.match(/\bcsrftoken=(\w+)/)?.[1];
    if (token) fields.append("csrfmiddlewaretoken", token);
    request.send(fields);
    setSending(true);
  });
}
