// Every page reads without this. It adds the theme switch, sorting, tabs, the filter and the two frames.
"use strict";

const page = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function setTheme(theme) {
  if (theme !== "light" && theme !== "dark") return;
  page.dataset.theme = theme;
  for (const frame of all("iframe")) frame.contentWindow.postMessage(theme, "*");
}

// A browser may refuse storage to a local file. The theme then lasts for one page.
function withStorage(use) {
  try { return use(localStorage); } catch { return null; }
}

function switchTheme() {
  const dark = page.dataset.theme ? page.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  setTheme(dark ? "light" : "dark");
  withStorage(storage => storage.setItem("deskwork-theme", page.dataset.theme));
}

function sortBy(heading) {
  const table = heading.closest("table"), column = heading.cellIndex, was = heading.getAttribute("aria-sort");
  const ascending = was ? was === "descending" : column === 0;
  const key = row => row.cells[column].dataset.sort;
  const order = (a, b) => (column === 0 ? a.localeCompare(b) : a - b) * (ascending ? 1 : -1);
  const rows = [...table.tBodies[0].rows];
  const known = rows.filter(key).sort((a, b) => order(key(a), key(b)));
  table.tBodies[0].append(...known, ...rows.filter(row => !key(row)));
  for (const other of all("[aria-sort]", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

function showTab(chosen) {
  for (const tab of all(".tabs button")) {
    tab.setAttribute("aria-pressed", tab === chosen);
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

function filterRows(event) {
  const words = event.target.value.toLowerCase().split(/\s+/);
  for (const row of all("[data-words]")) {
    const text = `${row.dataset.words} ${row.textContent}`.toLowerCase();
    row.hidden = !words.every(word => text.includes(word));
  }
}

function showPair() {
  const ids = location.hash.match(/[0-9a-f]{16}/g) ?? [];
  all(".pair iframe").forEach((frame, side) => {
    if (ids[side]) frame.src = `episodes/${ids[side]}.html`;
  });
}

setTheme(withStorage(storage => storage.getItem("deskwork-theme")));
page.classList.toggle("framed", window !== top);
addEventListener("message", event => setTheme(event.data));
addEventListener("hashchange", showPair);
addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme").addEventListener("click", switchTheme);
  document.getElementById("filter")?.addEventListener("input", filterRows);
  for (const tab of all(".tabs button")) tab.addEventListener("click", () => showTab(tab));
  for (const heading of all(".sortable thead th")) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => sortBy(heading));
  }
  showPair();
});
