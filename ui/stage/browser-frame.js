import { api, messageOf } from "../lib/api.js";
import { el, fill, form, setText } from "../lib/dom.js";
import { handleKeys } from "../lib/keys.js";
import { onRequest } from "../lib/requests.js";
import { focusSite, focusUi } from "../lib/window.js";
import { iconButton, textInput } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { FindBar } from "./find-bar.js";
import { personHolds } from "./holder.js";
import { SiteDialog } from "./site-dialog.js";
import { addressOf, TabStrip } from "./tab-strip.js";

/** @import { Browse, Stage } from "../generated/api.js" */

/** Below this, WebKit's least font size makes ordinary text larger than the page means it. */
const LEAST_TRUE_SCALE = 0.65;

/** The browser's own controls, around the area that the window fills with the site. */
export class BrowserFrame extends HTMLElement {
  /** @type {Stage | undefined} */
  #stage;
  /** The address bar holds the person's text, which the page's own address must not replace. */
  #editing = false;
  /** Why the last command did not work. */
  #refusal = "";
  #tabs = new TabStrip();
  #back = iconButton("back", "Back", () => this.#browse({ command: "back" }), "Alt+←");
  #forward = iconButton("forward", "Forward", () => this.#browse({ command: "forward" }), "Alt+→");
  #reload = iconButton("reload", "Reload", () => this.#browse({ command: "reload" }), "F5");
  #address = textInput({
    class: "address",
    "aria-label": "Address",
    placeholder: "Type an address or a path",
    oninput: () => {
      this.#editing = true;
    },
    onmousedown: (/** @type {MouseEvent} */ event) => {
      if (document.hasFocus() && document.activeElement === this.#address) return;
      event.preventDefault();
      this.editAddress();
    },
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      handleKeys(event, { Escape: () => this.#leaveAddress() }),
  });
  #findBar = new FindBar((find) => this.#ask((id) => api.find(id, find)));
  #dialog = new SiteDialog();
  #controls = el("fieldset");
  #notice = el("span", { class: "frame-notice", role: "status" });
  #size = el("span", { title: "The site's viewport, and how large it is shown" });
  /** The window puts the site over this element. */
  siteArea = el("fieldset", { class: "site-area" }, this.#dialog);

  constructor() {
    super();
    onRequest(this, "browse", (command) => this.#browse(command));
  }

  connectedCallback() {
    const go = () => this.#browse({ command: "goto", address: this.#address.value.trim() });
    const toolbar = [
      this.#back,
      this.#forward,
      this.#reload,
      form(() => this.#address.value.trim() && go(), {}, this.#address),
      this.#findBar,
      iconButton("search", "Find in page", () => this.openFind(), "Ctrl+F"),
    ];
    fill(this.#controls, this.#tabs, el("div", { class: "toolbar" }, ...toolbar));
    fill(this, this.#controls, this.siteArea, el("footer", {}, this.#notice, this.#size));
  }

  /** @param {Stage} stage */
  set stage(stage) {
    const before = this.#stage;
    this.#stage = stage;
    if (before?.id !== stage.id || !personHolds(stage)) this.#findBar.reset();
    if (before?.id !== stage.id || placeOf(before) !== placeOf(stage)) {
      this.#refusal = "";
      // A page that finishes loading must not take away an address that is being typed.
      this.#editing &&= before?.id === stage.id && this.#addressHasFocus();
    }
    this.#editing &&= personHolds(stage);
    const { tabs, dialog, can_go_back, can_go_forward, loading } = stage.browser;
    const isPerson = personHolds(stage);
    this.#tabs.tabs = tabs;
    this.#controls.disabled = !isPerson || dialog !== null;
    this.siteArea.disabled = !isPerson;
    this.#back.disabled = !can_go_back;
    this.#forward.disabled = !can_go_forward;
    this.toggleAttribute("data-loading", loading);
    this.toggleAttribute("data-lent", stage.control?.state === "person");
    this.#dialog.show(dialog, isPerson);
    this.#showAddress();
    this.#showNotice();
  }

  /** @param {number} scale */
  set scale(scale) {
    const { width, height } = this.#stage?.viewport ?? {};
    const caveat = scale < LEAST_TRUE_SCALE ? ". Text may overlap in so small a window" : "";
    setText(this.#size, `${width} × ${height} at ${Number((scale * 100).toFixed(1))}%${caveat}`);
  }

  editAddress() {
    if (this.#controls.disabled) return;
    focusUi();
    this.#address.focus();
    this.#address.select();
  }

  openFind() {
    if (this.#controls.disabled) return;
    focusUi();
    this.#findBar.open();
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    if (!this.#stage || this.#controls.disabled) return;
    const { tabs } = this.#stage.browser;
    const index = tabs.findIndex((tab) => tab.active);
    const turn = (/** @type {number} */ by) =>
      tabs.length > 1 &&
      this.#browse({ command: "focus_tab", index: (index + by + tabs.length) % tabs.length });
    handleKeys(event, {
      "Ctrl+L": () => this.editAddress(),
      "Ctrl+F": () => this.openFind(),
      "Ctrl+T": () => this.#browse({ command: "new_tab" }),
      "Ctrl+W": () => tabs.length > 1 && this.#browse({ command: "close_tab", index }),
      "Ctrl+Tab": () => turn(1),
      "Ctrl+Shift+Tab": () => turn(-1),
      "Alt+ArrowLeft": () => this.#back.click(),
      "Alt+ArrowRight": () => this.#forward.click(),
      "Ctrl+R": () => this.#reload.click(),
      F5: () => this.#reload.click(),
    });
  }

  /** @param {Browse} command */
  async #browse(command) {
    const typed = this.#address.value;
    // The focus moves now. The reply can take a while, and by then the person may be typing.
    if (command.command === "new_tab") {
      this.#editing = false;
      this.editAddress();
    } else if (command.command !== "goto") {
      this.#leaveAddress();
    }
    const browsed = await this.#ask((id) => api.browse(id, command));
    if (!browsed) return;
    this.#refusal = browsed.error ?? "";
    this.#showNotice();
    const retyped = this.#editing && this.#address.value !== typed;
    if (browsed.error || retyped) return;
    if (command.command === "new_tab" && document.activeElement === this.#address) {
      // Showing the tab gave it the focus.
      this.editAddress();
    } else if (command.command === "goto") {
      this.#editing = false;
      if (this.#addressHasFocus()) this.#leaveAddress();
      else this.#showAddress();
    }
  }

  /** @template Reply @param {(attempt: string) => Promise<Reply>} send */
  async #ask(send) {
    try {
      return this.#stage && (await send(this.#stage.id));
    } catch (error) {
      this.#refusal = messageOf(error);
      this.#showNotice();
      return undefined;
    }
  }

  #addressHasFocus() {
    return document.hasFocus() && document.activeElement === this.#address;
  }

  #leaveAddress() {
    this.#editing = false;
    this.#address.blur();
    this.#showAddress();
    focusSite();
  }

  #showAddress() {
    const address = addressOf(this.#stage?.browser.tabs.find((tab) => tab.active)?.url ?? "");
    if (this.#editing || this.#address.value === address) return;
    this.#address.value = address;
    if (this.#addressHasFocus()) this.#address.select();
  }

  #showNotice() {
    const notice = this.#refusal || this.#stage?.browser.notice || "";
    if (this.#notice.title === notice) return;
    this.#notice.title = notice;
    fill(this.#notice, notice && icon("warning"), el("span", { class: "clipped" }, notice));
  }
}
customElements.define("ty-browser-frame", BrowserFrame);

/** Which tab is showing what. @param {Stage} stage */
function placeOf({ browser: { tabs } }) {
  const index = tabs.findIndex((tab) => tab.active);
  return `${index} ${tabs[index]?.url}`;
}
