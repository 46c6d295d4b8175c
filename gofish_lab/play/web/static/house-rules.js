// A control for each house rule that the server lists.

import { $, make, withAttributes } from "../viewer/drawing.js";

const sentence = (words) => words[0].toUpperCase() + words.slice(1);

function numberControl({ words, values: [standard], limits: [min, max] }) {
  const input = withAttributes(make("input", ""), {
    type: "number",
    min,
    max,
    placeholder: standard ?? "usual",
  });
  const [before, after] = sentence(words[0]).split("{}");
  return {
    label: make("label", "", before, input, after),
    get: () => (input.value === "" ? standard : input.valueAsNumber),
    set: (value) => Object.assign(input, { value: value ?? "" }),
  };
}

function tickControl({ words, values }) {
  const input = withAttributes(make("input", ""), { type: "checkbox" });
  return {
    label: make("label", "tick", input, sentence(words[0])),
    get: () => values[Number(input.checked)],
    set: (value) => Object.assign(input, { checked: value === values[1] }),
  };
}

function listControl({ name, words, values }) {
  const options = ["as in the standard game", ...words].map((text) => new Option(text));
  const select = make("select", "", ...options);
  return {
    label: make("label", "", `${sentence(name.replaceAll("_", " "))} `, select),
    get: () => values[select.selectedIndex],
    set: (value) => Object.assign(select, { selectedIndex: values.indexOf(value) }),
  };
}

function control(rule) {
  if (rule.limits) return numberControl(rule);
  return rule.values.length === 2 ? tickControl(rule) : listControl(rule);
}

/** Returns a way to `get` and `set` all the switches, and to count those that are not standard. */
export function houseRules(switches) {
  const controls = switches.map((rule) => ({ ...rule, ...control(rule) }));
  $("switches").replaceChildren(...controls.map(({ label }) => label));
  return {
    get: () => Object.fromEntries(controls.map(({ name, get }) => [name, get()])),
    set(values) {
      for (const { name, set } of controls) set(values[name]);
    },
    changes: () => controls.filter(({ get, values }) => get() !== values[0]).length,
  };
}
