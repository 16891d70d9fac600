// The only module that talks to the server. Those in `api/` name more of its routes.

/** @import * as T from "../generated/api.js" */

export const ROOT = "/v1/operator";

export class RequestFailed extends Error {
  /** @param {string} message @param {number} status 0 if no reply came. @param {string} detail */
  constructor(message, status, detail) {
    super(message);
    this.status = status;
    this.detail = detail;
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

export const api = {
  /** @returns {Promise<T.Status>} */
  status: () => json("GET", "/status"),
  /** @param {T.Preferences} settings @returns {Promise<T.Status>} */
  saveSettings: (settings) => json("PUT", "/settings", settings),
  /** @returns {Promise<T.AgentAccess>} */
  agentAccess: () => json("GET", "/agent-access"),
  /** @returns {Promise<T.Briefing>} */
  briefing: () => json("GET", "/briefing"),
  /** @param {T.BriefingChoice} choice @returns {Promise<T.Briefing>} */
  saveBriefing: (choice) => json("PUT", "/briefing", choice),
  /** @param {T.SuiteChoice} choice @returns {Promise<T.Status>} */
  openSuite: (choice) => json("PUT", "/suite", choice),
  /** @param {File} file @returns {Promise<T.Status>} */
  openSuiteFile: (file) => json("POST", `/suite/file?name=${encodeURIComponent(file.name)}`, file),
  /** @returns {Promise<T.Status>} */
  fetchWebarena: () => json("POST", "/suite/webarena"),
  /** @returns {Promise<T.Status>} */
  fetchVerified: () => json("POST", "/suite/webarena-verified"),
  /** @returns {Promise<T.TaskEntry[]>} */
  tasks: () => json("GET", "/tasks"),
  /** @param {T.StageRequest} request @returns {Promise<T.Stage>} */
  start: (request) => json("POST", "/stage", request),
  /** @param {string} id @param {T.Browse} command @returns {Promise<T.Browsed>} */
  browse: (id, command) => json("POST", `${attemptPath(id)}/browse`, command),
  /** @param {string} id @param {T.Draft} draft */
  saveDraft: (id, draft) => send("PUT", `${attemptPath(id)}/draft`, draft),
  /** @param {string} id @param {T.Find} find @returns {Promise<T.Found>} */
  find: (id, find) => json("POST", `${attemptPath(id)}/find`, find),
  /** @param {string} id @param {T.Finish} finish @returns {Promise<T.AttemptReport>} */
  finish: (id, finish) => json("POST", `${attemptPath(id)}/finish`, finish),
  /** @param {URLSearchParams} filter @returns {Promise<T.HistoryEntry[]>} */
  attempts: (filter) => json("GET", `/attempts?${filter}`),
  /** @param {string} id @returns {Promise<T.AttemptReport>} */
  attempt: (id) => json("GET", attemptPath(id)),
  /** @param {string} id @returns {Promise<T.RunSummary>} */
  run: (id) => json("GET", `/runs/${encodeURIComponent(id)}`),
  /** @param {string} id @param {number} step */
  screenshotUrl: (id, step) => `${ROOT}${attemptPath(id)}/steps/${step}/screenshot`,
  /** @param {string} id @param {number} step */
  tree: async (id, step) => (await send("GET", `${attemptPath(id)}/steps/${step}/tree`)).text(),
  /** @param {string} id @returns {Promise<T.VerdictRecord>} */
  verdicts: (id) => json("GET", `${attemptPath(id)}/verdicts`),
  /** @param {string} id @param {T.RulingRequest} ruling @returns {Promise<T.VerdictRecord>} */
  ruleOnAttempt: (id, ruling) => json("POST", `${attemptPath(id)}/rulings`, ruling),
  /** @param {URLSearchParams} filter @returns {Promise<T.ReviewQueue>} */
  reviewQueue: (filter) => json("GET", `/review/queue?${filter}`),
  /** @param {string} id @param {string} reviewer @returns {Promise<T.ReviewCase>} */
  reviewCase: (id, reviewer) => json("GET", `${casePath(id)}?${new URLSearchParams({ reviewer })}`),
  /** @param {string} id */
  caseScreenshotUrl: (id) => `${ROOT}${casePath(id)}/screenshot`,
  /** @param {string} id @param {T.RulingRequest} ruling */
  ruleOnCase: (id, ruling) => send("POST", `${casePath(id)}/rulings`, ruling),
  /** @param {URLSearchParams} filter @returns {Promise<T.AgreementReport>} */
  agreement: (filter) => json("GET", `/review/agreement?${filter}`),
  /** @returns {Promise<T.SitesView>} */
  sites: () => json("GET", "/sites"),
  /** @param {string} name @param {T.SiteJobRequest} job */
  beginSiteJob: (name, job) => send("POST", `${sitePath(name)}/job`, job),
  /** @param {string} name */
  cancelSiteJob: (name) => send("DELETE", `${sitePath(name)}/job`),
  /** @param {string} name @param {number} lines @returns {Promise<T.SiteLog[]>} */
  siteLogs: (name, lines) => json("GET", `${sitePath(name)}/logs?lines=${lines}`),
  /** @param {string} name */
  openSite: (name) => send("POST", `${sitePath(name)}/open`),
  /** @returns {Promise<T.BuiltinSiteCard[]>} */
  builtinSites: () => json("GET", "/builtin-sites"),
  /** @param {string} name */
  openBuiltinSite: (name) => send("POST", `/builtin-sites/${encodeURIComponent(name)}/open`),
  /** @returns {Promise<T.SitesPruned>} */
  pruneSites: () => json("POST", "/sites/prune"),

  /**
   * Follows the event stream for the page's life.
   * @param {(event: T.AppEvent) => void} onEvent
   * @param {(connected: boolean) => void} onConnection
   */
  listen(onEvent, onConnection) {
    const stream = new EventSource(`${ROOT}/events`);
    stream.onmessage = (message) => onEvent(JSON.parse(message.data));
    stream.onopen = () => onConnection(true);
    stream.onerror = () => {
      // A browser reconnects by itself only after some kinds of failure.
      stream.close();
      onConnection(false);
      setTimeout(() => api.listen(onEvent, onConnection), 2000);
    };
  },
};

/** @param {string} id */
function attemptPath(id) {
  return `/attempts/${encodeURIComponent(id)}`;
}

/** @param {string} id */
function casePath(id) {
  return `/review/cases/${encodeURIComponent(id)}`;
}

/** @param {string} name */
function sitePath(name) {
  return `/sites/${encodeURIComponent(name)}`;
}

/** @param {string} method @param {string} path @param {object} [body] */
export async function json(method, path, body) {
  return (await send(method, path, body)).json();
}

/** @param {string} method @param {string} path @param {object} [body] @param {AbortSignal} [signal] */
export async function send(method, path, body, signal) {
  const request = `${method} ${ROOT}${path}`;
  const response = await fetch(ROOT + path, { method, signal, ...encode(body) }).catch((cause) => {
    const message = "Tiltyard does not answer. Check that it is still running.";
    throw new RequestFailed(message, 0, `${request}: ${cause}`);
  });
  if (response.ok) return response;

  /** @type {Partial<T.ApiError> | null} */
  const reply = await response.json().catch(() => null);
  const message =
    response.status === 401
      ? "This browser is not signed in. Open the link that `tiltyard serve` printed."
      : (reply?.error?.message ?? `Tiltyard answered with status ${response.status}.`);
  const detail = `${request}: ${response.status} ${reply?.error?.code ?? response.statusText}`;
  throw new RequestFailed(message, response.status, detail);
}

/** @param {object} [body] @returns {RequestInit} */
function encode(body) {
  if (body === undefined) return {};
  if (body instanceof Blob)
    return { body, headers: { "content-type": "application/octet-stream" } };
  return { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
}
