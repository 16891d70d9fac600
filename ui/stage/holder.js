/** @import { Stage } from "../generated/api.js" */

/** In their own attempt, or in an agent's that they have taken over. @param {Stage} stage */
export function personHolds({ actor, control }) {
  return actor.kind === "human" || control?.state === "person";
}
