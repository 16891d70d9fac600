// A site's state and jobs, as people read them.

import { bytes, counted } from "../lib/format.js";

/** @import { SiteAction, SiteCard, SiteCopies, SiteSetup, SitesPruned, SiteState } from "../generated/api.js" */
/** @import { Question } from "../parts/confirm-dialog.js" */
/** @import { IconName } from "../parts/icons.js" */

/** @type {Record<SiteState, {word: string, icon: IconName, health: string}>} */
export const STATES = {
  unprepared: {
    word: "Not prepared",
    icon: "undecided",
    health: "Start prepares it once. Its tasks are available from then on.",
  },
  prepared: {
    word: "Prepared",
    icon: "pass",
    health: "Attempts start clean copies of their own. Start adds one to look at.",
  },
  running: {
    word: "Running",
    icon: "running",
    health:
      "It answers with the expected content. Attempts never use this copy, and Stop or Reset discards what you change in it.",
  },
  unhealthy: {
    word: "Unhealthy",
    icon: "warning",
    health: "It has stopped, or does not answer as it should. Reset replaces it.",
  },
};

/** @type {Record<SiteAction, string>} */
export const DOING = {
  up: "Starting",
  down: "Stopping",
  reset: "Resetting",
  check: "Checking",
  remove: "Removing",
};

/** Of a site that runs by itself. @param {SiteCard} card @param {SiteSetup} setup */
export function ownStateInWords({ site, attached }, { has_reset }) {
  if (attached === null) return "Its tasks are unavailable until you attach it in Settings.";
  return has_reset
    ? "It runs by itself, and the reset in your settings runs between attempts."
    : `It runs by itself, so attempts share its state. To reset it between them, give \`${site}\` under \`[resets]\` in \`settings.toml\`.`;
}

/** Such as `2 ready, 1 in use`. Empty if there are none. @param {SiteCopies} copies */
export function copiesInWords({ ready, starting, in_use, total }) {
  const others = total - ready - starting - in_use;
  const parts = [
    in_use > 0 && `${in_use} in use`,
    ready > 0 && `${ready} ready`,
    starting > 0 && `${starting} starting`,
    others > 0 && counted(others, "other"),
  ];
  // A line may break only between the parts.
  return parts.flatMap((part) => (part ? part.replaceAll(" ", "\u00a0") : [])).join(", ");
}

/** @param {SitesPruned} pruned */
export function prunedInWords({ containers, networks, volumes, images }) {
  const counts = { container: containers, network: networks, volume: volumes, image: images };
  const parts = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => counted(count, noun));
  return parts.length > 0 ? `Removed ${parts.join(", ")}` : "There were no leftovers";
}

/**
 * What to ask before a job that is slow to do or to undo.
 * @param {SiteCard} card @param {SiteAction} action @returns {Question | undefined}
 */
export function questionBefore({ title, description, state, disk_bytes }, action) {
  if (action === "remove") {
    const text =
      "This removes its containers, its snapshot and the images that were built for it. Its tasks are unavailable until it is prepared again. Stored attempts stay.";
    return { title: `Remove ${title}?`, text, yes: "Remove", look: "danger" };
  }
  if (action === "down" || state !== "unprepared" || disk_bytes === 0) return undefined;
  const text = `${description}\n\nIt needs about ${bytes(disk_bytes)} of free disk space, and downloads what is not here yet. That can take hours. You can cancel at any time, and a download resumes where it stopped.`;
  return {
    title: `Prepare ${title}?`,
    text: text.trim(),
    yes: "Download and prepare",
    look: "primary",
  };
}

/** @type {Question} */
export const BEFORE_PRUNING = {
  title: "Clear leftovers?",
  text: "This removes the containers that a killed Tiltyard left, and the snapshots and built images of packs that have changed or gone. Nothing that is in use goes, and nothing that Tiltyard did not make.",
  yes: "Clear",
  look: "danger",
};
