// The person's record, their memory, their recent games, and the reset.

import { $, counted, make, withAttributes } from "../viewer/drawing.js";
import { confirmed, figures, listing } from "./parts.js";
import { request } from "./server.js";

const withIntervalBelow = (cell) => cell.replace(" [", "\n[");

async function showMemory() {
  const status = make("p", "", "Fitting models to your games. It takes some seconds…");
  $("memory").replaceChildren(withAttributes(status, { role: "status" }));
  $("memory").hidden = false;
  $("fit").disabled = true;
  try {
    const { words, table } = await request("record/memory");
    // Without the log-likelihood, and with each interval below its estimate, it fits a phone.
    const shown = (row) =>
      row.filter((_, n) => table.header[n] !== "log-likelihood").map(withIntervalBelow);
    const [header, ...rows] = [table.header, ...table.rows].map(shown);
    const [title, ...parts] = figures({ ...table, header, rows });
    $("memory").replaceChildren(title, make("p", "", words), ...parts);
    title.focus();
  } catch (error) {
    $("memory").hidden = true;
    throw error;
  } finally {
    $("fit").disabled = false;
  }
}

export function showRecord({ table, games, folder, games_to_go: toGo }, reload) {
  // With a column for each kind of game, it fits a phone.
  const [header, ...rows] = table.header.map((name, n) => [
    name,
    ...table.rows.map((row) => row[n]),
  ]);
  $("record-table").replaceChildren(
    ...figures({ ...table, header, rows: table.rows[0] ? rows : [] }),
  );
  $("no-games").hidden = table.rows.length > 0;
  $("memory").hidden = true;
  $("memory-soon").hidden = !(toGo && table.rows.length);
  $("memory-soon").textContent =
    `After ${counted(toGo, "more game")}, you can ask how good your memory is.`;
  $("fit").hidden = toGo > 0;
  $("fit").onclick = showMemory;
  $("past").hidden = !games.length;
  $("past-list").replaceChildren(...games.map((game) => listing(game)));
  $("reset").onclick = async () => {
    const question = `This clears your games, settings and record in ${folder}, and nothing else.`;
    if (!(await confirmed(question, "Clear them"))) return;
    await request("reset", {});
    await reload();
  };
}
