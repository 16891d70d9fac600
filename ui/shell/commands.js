// The commands that every page offers.

import { chooseTheme, THEMES } from "../lib/choices.js";
import { SECTIONS } from "./top-bar.js";

/** @import { Command } from "./command-dialog.js" */

const PLACES = {
  "Write a new task": "author?new",
  "Show agreement with the judge": "review?view=agreement",
  "Choose the agent's model": "settings/model",
  "Connect an agent": "settings/agent",
  "Tell agents of impossible tasks": "settings/impossible",
  "Start or stop a container site": "sites",
  "Add your own application": "sites?new",
  "Attach a site": "settings/sites",
};

/** @param {boolean} isStageBusy @returns {Command[]} */
export function placeCommands(isStageBusy) {
  const places = [
    ...(isStageBusy ? [["Go to the attempt on stage", "stage"]] : []),
    ...SECTIONS.map(([page, label]) => [`Go to ${label}`, page]),
    ...Object.entries(PLACES),
  ];
  return places.map(([label, route]) => [label, () => location.assign(`#/${route}`)]);
}

/** @returns {Command[]} */
export function themeCommands() {
  return Object.entries(THEMES).map(([theme, name]) => [
    `Theme: ${name}`,
    () => chooseTheme(theme),
  ]);
}
