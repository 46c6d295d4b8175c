// The person's preferences. The server keeps them, in the terminal's own settings file.

import { $ } from "../viewer/drawing.js";
import { request } from "./server.js";

export const settings = {};

function apply(values) {
  Object.assign(settings, values);
  $("set-panel").checked = settings.panel;
  $("set-pace").value = settings.pace;
  $("set-sound").checked = settings.sound;
  $("knowledge").hidden = !settings.panel;
}

export const loadSettings = async () => apply(await request("settings"));

for (const name of ["panel", "pace", "sound"]) {
  $(`set-${name}`).addEventListener("change", ({ target }) => {
    const change = { [name]: target.type === "checkbox" ? target.checked : target.value };
    apply(change);
    request("settings", change);
  });
}
