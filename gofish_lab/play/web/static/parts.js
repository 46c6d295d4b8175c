// What several screens have: a table of figures, a list of games, and a question.

import { $, heading, make, withAttributes } from "../viewer/drawing.js";

export function figures({ title, header, rows, note }) {
  const row = ([name, ...cells]) =>
    make("tr", "", heading("row", name), ...cells.map((cell) => make("td", "", cell)));
  const top = make("tr", "", ...header.map((name) => heading("col", name)));
  const table = withAttributes(make("table", "figures", top, ...rows.map(row)), {
    "aria-label": title,
  });
  const body = rows.length ? [make("div", "wide", table), make("p", "note", note)] : [];
  return [withAttributes(make("h2", "", title), { tabindex: -1 }), ...body];
}

export function listing({ id, title, about }, ...more) {
  const link = withAttributes(make("a", "", title), { href: `#game/${id}` });
  return make("li", "", make("div", "", link, make("div", "note", about)), ...more);
}

export function confirmed(question, answer) {
  $("question").textContent = question;
  $("yes").textContent = answer;
  $("confirm").returnValue = "";
  $("confirm").showModal();
  return new Promise((resolve) => {
    $("confirm").onclose = () => resolve($("confirm").returnValue === "yes");
  });
}
