// The only code in the page's own world. It reports what an isolated world cannot see: timers,
// requests, click listeners, new windows and shadow roots. It decides nothing and adds no names.

import { SECRET } from "./config.js";

// Taken before the page can replace them.
const { CustomEvent, FocusEvent, HTMLElement, Request, SubmitEvent } = window;
const { apply } = Reflect;
const dispatch = window.dispatchEvent.bind(window);
const { createElement } = Document.prototype;
const addListener = EventTarget.prototype.addEventListener;

/** @param {string} detail Words with spaces between them. */
function report(detail) {
  dispatch(new CustomEvent(SECRET, { detail }));
}

/**
 * @param {string} topic
 * @param {Element} element
 */
function reportElement(topic, element) {
  // A submitter, unlike a related target, arrives as itself from inside a shadow tree.
  dispatch(
    element instanceof HTMLElement
      ? new SubmitEvent(SECRET + topic, { submitter: element })
      : new FocusEvent(SECRET + topic, { relatedTarget: element }),
  );
}

/**
 * A proxy keeps the function's name and length, and still prints as native code.
 * @param {any} owner
 * @param {string} name
 * @param {(call: () => any, args: any[], self: any) => any} around
 */
function wrap(owner, name, around) {
  owner[name] = new Proxy(owner[name], {
    apply: (native, self, args) => around(() => apply(native, self, args), args, self),
  });
}

for (const [start, cancel, kind] of [
  ["setTimeout", "clearTimeout", "once"],
  ["setInterval", "clearInterval", "repeat"],
  ["requestAnimationFrame", "cancelAnimationFrame", "frame"],
]) {
  const series = kind === "frame" ? "f" : "t";
  wrap(window, start, (call, args) => {
    const callback = args[0];
    if (typeof callback !== "function") {
      report("untimed unseen");
      return call();
    }
    args[0] = new Proxy(callback, {
      apply(_, self, given) {
        report(`fire ${series}${id}`);
        return apply(callback, self, given);
      },
    });
    const id = call();
    report(`${kind} ${series}${id} ${Number(args[1]) || 0}`);
    return id;
  });
  wrap(window, cancel, (call, [id]) => {
    if (typeof id === "number") report(`end ${series}${id}`);
    return call();
  });
}

if ("requestIdleCallback" in window) {
  wrap(window, "requestIdleCallback", (call, args) => {
    if (typeof args[0] !== "function") return call();
    args[0] = new Proxy(args[0], {
      apply(callback, self, given) {
        report(`end i${id}`);
        return apply(callback, self, given);
      },
    });
    const id = call();
    report(`untimed i${id}`);
    return id;
  });
}

// When these answer cannot be seen.
for (const [owner, name] of /** @type {[object | undefined, string][]} */ ([
  [window.Worker?.prototype, "postMessage"],
  [window.IDBFactory?.prototype, "open"],
  [window.Geolocation?.prototype, "getCurrentPosition"],
  [window.Geolocation?.prototype, "watchPosition"],
])) {
  if (!owner) continue;
  wrap(owner, name, (call) => {
    report("untimed unseen");
    return call();
  });
}

let requestCount = 0;

/**
 * @param {unknown} url
 * @returns {() => void} Reports its end.
 */
function reportRequest(url) {
  const key = `r${requestCount++}`;
  report(`request ${key} ${url}`);
  return () => report(`end ${key}`);
}

wrap(window, "fetch", (call, [input]) =>
  call().finally(reportRequest(input instanceof Request ? input.url : input)),
);
for (const read of ["arrayBuffer", "blob", "json", "text"]) {
  wrap(Response.prototype, read, (call, _, self) => call().finally(reportRequest(self.url)));
}

/** @type {WeakMap<XMLHttpRequest, unknown>} */
const addresses = new WeakMap();
wrap(XMLHttpRequest.prototype, "open", (call, [, url], self) => {
  addresses.set(self, url);
  return call();
});
wrap(XMLHttpRequest.prototype, "send", (call, _, self) => {
  call();
  if (self.readyState === XMLHttpRequest.DONE) return;
  apply(addListener, self, ["loadend", reportRequest(addresses.get(self)), { once: true }]);
});

wrap(window, "open", (call, [url, name]) => {
  if (url && url !== "about:blank" && (!name || name === "_blank")) report("window");
  return call();
});

const PRESSES = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
wrap(EventTarget.prototype, "addEventListener", (call, [type], self) => {
  if (PRESSES.has(type) && self instanceof Element) {
    reportElement(type === "dblclick" ? "dblclick" : "click", self);
  }
  return call();
});
for (const type of ["click", "dblclick"]) {
  const property = Object.getOwnPropertyDescriptor(HTMLElement.prototype, `on${type}`);
  if (!property) continue;
  wrap(property, "set", (call, [handler], self) => {
    if (handler) reportElement(type, self);
    return call();
  });
  Object.defineProperty(HTMLElement.prototype, `on${type}`, property);
}

wrap(Element.prototype, "attachShadow", (call) => {
  const root = call();
  // Nothing can be observing a root this new, so the visitor goes unseen.
  const visitor = root.appendChild(apply(createElement, document, ["span"]));
  reportElement("root", visitor);
  visitor.remove();
  return root;
});
