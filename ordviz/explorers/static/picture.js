// Draws frames made in Python, and passes on what the pointer and the keys do to them.

const SVG = "http://www.w3.org/2000/svg";

class Picture {
  /** @param {HTMLElement} parent @param {ControlList} controls */
  constructor(parent, controls) {
    this.controls = controls;
    this.stage = add(parent, "div", "stage");
    this.svg = this.stage.appendChild(document.createElementNS(SVG, "svg"));
    assign(this.svg, { role: "group", "aria-label": WORDS.picture });
    this.marks = this.svg.appendChild(document.createElementNS(SVG, "g"));
    this.grips = this.svg.appendChild(document.createElementNS(SVG, "g"));
    this.tip = add(this.stage, "div", "tip");
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {{grip: Grip, from: number, position: number} | null} */
    this.drag = null;
    this.listen();
  }

  /** @param {Frame} frame */
  show(frame) {
    if (frame === this.frame) return;
    const old = this.frame?.nodes ?? [];
    const elements = Array.from(this.marks.children);
    frame.nodes.forEach((node, i) => {
      if (node === old[i]) return;
      const [tag, attributes, text] = node;
      let element = elements[i];
      const [oldTag, was, oldText] = old[i] ?? ["", {}, ""];
      if (oldTag !== tag) {
        element = document.createElementNS(SVG, tag);
        if (elements[i]) elements[i].replaceWith(element);
        else this.marks.append(element);
      }
      for (const name in was) if (!(name in attributes)) element.removeAttribute(name);
      for (const name in attributes) {
        if (oldTag !== tag || was[name] !== attributes[name]) element.setAttribute(name, attributes[name]);
      }
      if (oldTag !== tag || oldText !== text) element.textContent = text;
    });
    for (const spare of elements.slice(frame.nodes.length)) spare.remove();
    this.frame = frame;
    const [width, height] = frame.size;
    // A picture of ordinary height shrinks to fit the window; a long list scrolls instead.
    const widest = `max(${width * 0.86}px, min(${width * 1.7}px, (100vh - var(--ordviz-reserved)) * ${width / height}))`;
    assign(this.svg, { viewBox: `0 0 ${width} ${height}`, style: `max-width:${height > 640 ? `${width * 1.2}px` : widest}` });
    this.showGrips(frame);
    setText(this.tip, "");
  }

  /** @param {Grip} grip */
  described(grip) {
    const slider = /** @type {Description} */ (this.frame?.controls.find(({ key }) => key === grip.control));
    return { slider, label: slider && `${slider.name}: ${valueText(slider)}` };
  }

  /** @param {Frame} frame */
  showGrips(frame) {
    const elements = Array.from(this.grips.children);
    frame.handles.forEach((grip, i) => {
      const element = elements[i] ?? this.grips.appendChild(document.createElementNS(SVG, "g"));
      if (!elements[i]) element.append(...["rect", "path"].map((tag) => document.createElementNS(SVG, tag)));
      const [x, y, width, height] = grip.target;
      const { slider } = this.described(grip);
      if (!slider) return;
      assign(element, {
        class: `ordviz-handle ordviz-along-${grip.along}`,
        "data-control": grip.control,
        role: "slider",
        tabindex: 0,
        "aria-label": slider.name,
        "aria-valuetext": valueText(slider),
        "aria-valuenow": slider.at,
        "aria-valuemin": slider.limits[0],
        "aria-valuemax": slider.limits[1],
      });
      assign(element.children[0], { x, y, width, height });
      assign(element.children[1], { d: grip.grip, style: `color:${grip.color}` });
    });
    for (const spare of elements.slice(frame.handles.length)) spare.remove();
  }

  /** @param {Event} event */
  gripAt(event) {
    const element = /** @type {Element} */ (event.target).closest(".ordviz-handle");
    return element && this.frame?.handles[Array.from(this.grips.children).indexOf(element)];
  }

  /** @param {PointerEvent} event @param {Grip} grip */
  coordinate(event, grip) {
    const toPicture = this.svg.getScreenCTM()?.inverse();
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture)[grip.along];
  }

  listen() {
    /** @type {<K extends keyof SVGElementEventMap>(type: K, act: (event: SVGElementEventMap[K]) => void) => void} */
    const on = (type, act) => this.svg.addEventListener(type, act, { passive: false });
    on("pointerdown", (event) => {
      const grip = this.gripAt(event);
      if (!grip || event.button) return this.showTip(event);
      this.drag = { grip, from: this.coordinate(event, grip), position: this.controls.position(grip.control) };
      /** @type {Element} */ (event.target).setPointerCapture(event.pointerId);
    });
    on("pointermove", (event) => {
      if (!this.drag) return this.showTip(event);
      const { grip, from, position } = this.drag;
      this.controls.move(grip.control, position + (this.coordinate(event, grip) - from) * grip.gain);
    });
    on("lostpointercapture", () => (this.drag = null));
    on("pointerleave", (event) => event.pointerType === "touch" || (this.tip.textContent = ""));
    // A finger on a grip drags it; anywhere else it scrolls the page.
    on("touchstart", (event) => this.gripAt(event) && event.preventDefault());
    on("click", (event) => {
      const { control, option } = /** @type {SVGElement} */ (event.target).dataset;
      if (control && option !== undefined) this.controls.pick(control, option);
    });
    on("keydown", (event) => {
      const grip = this.gripAt(event);
      const steps = grip && stepsFor(event, grip.along === "x" ? Math.sign(grip.gain) : 1);
      if (steps) this.controls.move(grip.control, this.controls.position(grip.control) + steps);
    });
  }

  /** @param {PointerEvent} event */
  showTip(event) {
    const grip = this.gripAt(event);
    const text = grip ? this.described(grip).label : /** @type {SVGElement} */ (event.target).dataset.tip;
    setText(this.tip, text ?? "");
    if (!text) return;
    const stage = this.stage.getBoundingClientRect();
    const left = clamp(event.clientX - stage.left + 12, [0, stage.width - this.tip.offsetWidth - 2]);
    const top = Math.max(event.clientY - stage.top - this.tip.offsetHeight - 12, 0);
    this.tip.style.translate = `${left}px ${top}px`;
  }

  /** @param {"png" | "svg"} format */
  async save(format) {
    if (!this.frame) return;
    const [width, height] = this.frame.size;
    const theme = getComputedStyle(this.svg);
    const file = document.createElementNS(SVG, "svg");
    assign(file, { viewBox: `0 0 ${width} ${height}`, width, height, "font-family": theme.fontFamily });
    assign(file.appendChild(document.createElementNS(SVG, "rect")), { width, height, style: "fill:var(--ordviz-paper)" });
    file.append(this.marks.cloneNode(true));
    for (const element of file.querySelectorAll("[style]")) {
      const style = element.getAttribute("style") ?? "";
      assign(element, { style: style.replace(/var\((.*?)\)/g, (_, name) => theme.getPropertyValue(name)) });
    }
    const text = new XMLSerializer().serializeToString(file);
    if (format === "svg") return download("ordviz.svg", new Blob([text], { type: "image/svg+xml" }));
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 3 * width, height: 3 * height });
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((png) => png && download("ordviz.png", png));
  }
}
