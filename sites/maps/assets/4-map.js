// Puts the map on the page, and moves it by pointer, wheel, keys and buttons.

class MapPane {
  view = new Viewport();
  /** @type {Labeller | undefined} */
  labels;
  isDue = false;
  /** Of the county that the page is about. @type {number[]} */
  outline = [];

  /** @param {HTMLElement} pane @param {Drawing} drawing */
  constructor(pane, drawing) {
    this.pane = pane;
    this.drawing = drawing;
    this.canvas = /** @type {HTMLCanvasElement} */ (pane.querySelector("canvas"));
    this.layer = /** @type {HTMLSelectElement} */ (pane.querySelector("#layer"));
    this.zoomIn = /** @type {HTMLButtonElement} */ (pane.querySelector("#zoom-in"));
    this.zoomOut = /** @type {HTMLButtonElement} */ (pane.querySelector("#zoom-out"));
    this.markers = [.../** @type {NodeListOf<HTMLElement>} */ (pane.querySelectorAll(".marker"))];
    /** @type {number[]} */
    this.route = JSON.parse(pane.dataset.route ?? "[]");
    this.measure();
    this.frame();
    this.draw();
    this.listenToPointer();
    this.listenToControls();
  }

  measure() {
    this.view.width = this.pane.clientWidth;
    this.view.height = this.pane.clientHeight;
    this.canvas.width = this.view.width * devicePixelRatio;
    this.canvas.height = this.view.height * devicePixelRatio;
  }

  /** Shows the route and markers; for one place, as much as suits its kind; or else everything. */
  frame() {
    const { view, drawing, markers } = this;
    view.limits = boundsOf(drawing.counties.flatMap(([, outline]) => outline));
    const only = markers.length === 1 ? Number(markers[0].dataset.place) : 0;
    this.outline = drawing.counties.find(([id]) => id === only)?.[1] ?? [];
    const category = drawing.places.find(([id]) => id === only)?.[2] ?? "";
    /** @type {Record<string, number>} */
    const scales = {
      city: 0.135,
      town: 0.19,
      village: 0.28,
      national_park: 0.05,
      lake: 0.08,
      peak: 0.06,
      lighthouse: 0.08,
      river: 0.07,
      airport: 0.25,
    };
    const points = [
      ...this.route,
      ...this.outline,
      ...markers.flatMap(({ dataset }) => [Number(dataset.x), Number(dataset.y)]),
    ];
    if (points.length) view.fit(boundsOf(points), scales[category] ?? 0.7, 90);
    else view.fit(view.limits, 1, 12);
  }

  draw() {
    const { view, drawing } = this;
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    const painter = new Painter(pen, view, drawing, this.layer.value);
    painter.paint();
    if (this.outline.length) painter.paintBoundary(this.outline);
    if (this.route.length) painter.paintRoute(this.route, this.pane.dataset.mode);
    this.labels = new Labeller(painter, drawing);
    this.labels.write();
    for (const { style, dataset } of this.markers) {
      style.left = `${view.left(Number(dataset.x))}px`;
      style.top = `${view.top(Number(dataset.y))}px`;
    }
    this.zoomIn.disabled = view.scale >= Viewport.MOST_SCALE;
    this.zoomOut.disabled = view.scale <= Viewport.LEAST_SCALE;
    const metres =
      [10000, 5000, 2000, 1000, 500, 200, 100].find((it) => it * view.scale <= 130) ?? 50;
    const bar = /** @type {HTMLElement} */ (this.pane.querySelector("#scale"));
    bar.textContent = metres < 1000 ? `${metres} m` : `${metres / 1000} km`;
    bar.style.width = `${metres * view.scale}px`;
  }

  /** Draws once a frame, however many events come. */
  redraw() {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.draw();
    });
  }

  /** @param {number} factor @param {MouseEvent} [event] Whose position stays in place. */
  zoom(factor, event) {
    const { left, top } = this.pane.getBoundingClientRect();
    this.view.zoom(factor, event && event.clientX - left, event && event.clientY - top);
    this.redraw();
  }

  listenToPointer() {
    const { canvas } = this;
    /** @type {PointerEvent | undefined} */
    let held;
    let travel = 0;
    /** @param {MouseEvent} event */
    const placeAt = (event) => this.labels?.placeAt(event.offsetX, event.offsetY);
    canvas.addEventListener("pointerdown", (event) => {
      [held, travel] = [event, 0];
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      canvas.classList.toggle("over-place", !held && Boolean(placeAt(event)));
      if (!held) return;
      const [right, down] = [held.clientX - event.clientX, held.clientY - event.clientY];
      [held, travel] = [event, travel + Math.hypot(right, down)];
      this.view.pan(right, down);
      this.redraw();
    });
    canvas.addEventListener("lostpointercapture", () => {
      held = undefined;
    });
    canvas.addEventListener("click", (event) => {
      if (travel < 5 && placeAt(event)) location.assign(`/place/${placeAt(event)}`);
    });
    canvas.addEventListener("dblclick", (event) => this.zoom(2, event));
    /** @param {WheelEvent} event */
    const turn = (event) => {
      if (event.target instanceof Element && event.target.closest(".picker")) return;
      event.preventDefault();
      this.zoom(2 ** Math.max(-1, Math.min(1, -event.deltaY / (event.deltaMode ? 6 : 200))), event);
    };
    this.pane.addEventListener("wheel", turn, { passive: false });
  }

  listenToControls() {
    this.zoomIn.addEventListener("click", () => this.zoom(2));
    this.zoomOut.addEventListener("click", () => this.zoom(0.5));
    this.layer.addEventListener("change", () => this.redraw());
    this.pane.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
        event.key
      ];
      const factor = { "+": 2, "=": 2, "-": 0.5 }[event.key];
      if (
        event.defaultPrevented ||
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        !(step || factor)
      )
        return;
      event.preventDefault();
      if (step) this.view.pan(step[0] * 120, step[1] * 120);
      this.zoom(factor ?? 1);
    });
    addEventListener("resize", () => {
      this.measure();
      this.draw();
    });
    for (const marker of this.markers) {
      const result = document.querySelector(`article[data-place="${marker.dataset.place}"]`);
      result?.addEventListener("pointerenter", () => marker.classList.add("lit"));
      result?.addEventListener("pointerleave", () => marker.classList.remove("lit"));
    }
  }
}

{
  const pane = /** @type {HTMLElement} */ (document.getElementById("map"));
  fetch(pane.dataset.drawing ?? "")
    .then((response) => response.json())
    .then((drawing) => new MapPane(pane, drawing))
    .catch(() =>
      pane.replaceChildren(
        Object.assign(document.createElement("p"), {
          className: "empty",
          textContent: "The map could not be loaded. Reload the page to try again.",
        }),
      ),
    );
}
