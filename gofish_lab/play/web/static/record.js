// The person's record, their recent games, and the reset.

import { $ } from "../viewer/drawing.js";
import { confirmed, figures, listing } from "./parts.js";
import { request } from "./server.js";

export function showRecord({ table, games, folder }, reload) {
  // With a column for each kind of game, it fits a phone.
  const [header, ...rows] = table.header.map((name, n) => [
    name,
    ...table.rows.map((row) => row[n]),
  ]);
  $("record-table").replaceChildren(
    ...figures({ ...table, header, rows: table.rows[0] ? rows : [] }),
  );
  $("no-games").hidden = table.rows.length > 0;
  $("past").hidden = !games.length;
  $("past-list").replaceChildren(...games.map((game) => listing(game)));
  $("reset").onclick = async () => {
    const question = `This clears your games, settings and record in ${folder}, and nothing else.`;
    if (!(await confirmed(question, "Clear them"))) return;
    await request("reset", {});
    await reload();
  };
}
