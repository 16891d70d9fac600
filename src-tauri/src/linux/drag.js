// HTML drag and drop for a tab that no person operates. GTK's own follows the real pointer, and
// would take it from whoever is using it. So it is cancelled as it starts, and its events are made
// from the mouse events that follow. They are not trusted, and stay within one frame.
{
  /** @type {{ source: EventTarget, data: DataTransfer, over?: EventTarget, accepted: boolean } | null} */
  let drag = null;
  let swallowsClick = false;

  /**
   * @param {EventTarget | undefined} target
   * @param {string} type
   * @param {MouseEvent} cause
   * @returns {boolean} Whether the page cancelled it, which for most of them means "yes, here".
   */
  const fire = (target, type, cause) => {
    const { clientX, clientY, screenX, screenY, altKey, ctrlKey, metaKey, shiftKey } = cause;
    const event = new DragEvent(type, {
      ...{ clientX, clientY, screenX, screenY, altKey, ctrlKey, metaKey, shiftKey },
      bubbles: true,
      composed: true,
      cancelable: type !== "dragleave" && type !== "dragend",
      dataTransfer: drag?.data,
    });
    return target?.dispatchEvent(event) === false;
  };

  /** @param {Event} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  const isLent = () => Reflect.get(globalThis, "tiltyardLent") === true;

  /**
   * @template {keyof WindowEventMap} Type
   * @param {Type} type
   * @param {(event: WindowEventMap[Type]) => void} handle
   */
  const on = (type, handle) =>
    addEventListener(type, (event) => event.isTrusted && !isLent() && handle(event), true);

  on("dragstart", (event) => {
    swallow(event);
    drag = {
      source: event.composedPath()[0] ?? document,
      data: new DataTransfer(),
      accepted: false,
    };
    for (const type of event.dataTransfer?.types ?? []) {
      drag.data.setData(type, event.dataTransfer?.getData(type) ?? "");
    }
    if (fire(drag.source, "dragstart", event)) drag = null;
  });

  on("mousemove", (event) => {
    if (!drag) return;
    swallow(event);
    const [over, left] = [event.composedPath()[0], drag.over];
    drag.over = over;
    fire(drag.source, "drag", event);
    if (over !== left) {
      fire(over, "dragenter", event);
      fire(left, "dragleave", event);
    }
    drag.accepted = fire(over, "dragover", event);
  });

  on("pointerup", (event) => {
    if (!drag) return;
    swallow(event);
    fire(drag.over, drag.accepted ? "drop" : "dragleave", event);
    fire(drag.source, "dragend", event);
    drag = null;
    swallowsClick = true;
  });

  on("pointerdown", () => {
    drag = null;
    swallowsClick = false;
  });
  on("pointermove", (event) => drag && event.stopImmediatePropagation());
  on("selectstart", (event) => drag && swallow(event));
  on("mouseup", (event) => swallowsClick && swallow(event));
  on("click", (event) => swallowsClick && event.detail > 0 && swallow(event));
}
