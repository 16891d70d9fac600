import { checksApi } from "../lib/api/checks.js";
import { proofsApi } from "../lib/api/proofs.js";
import { oneAtATime } from "../lib/pace.js";

/** @import { DraftProof } from "../generated/api.js" */

/**
 * A draft's flags and the state of its proof, which take longer to read than the draft. A failure
 * is left for the steps that show them in full, and saving asks for the flags itself.
 */
export class Findings {
  /** @type {DraftProof["state"]} */
  proof = "none";
  /** @type {string[]} */
  flags = [];

  /** @param {string} id @param {() => unknown} onChange */
  constructor(id, onChange) {
    this.readProof = oneAtATime(async () => {
      const { state = this.proof } = (await proofsApi.proof(id).catch(() => null)) ?? {};
      if (state === this.proof) return;
      this.proof = state;
      onChange();
    });
    this.readFlags = oneAtATime(async () => {
      const { flags = [] } = (await checksApi.values(id).catch(() => null)) ?? {};
      if (JSON.stringify(flags) === JSON.stringify(this.flags)) return;
      this.flags = flags;
      onChange();
    });
  }
}
