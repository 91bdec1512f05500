// What the guide adds to a screen: the form's regions, the list of answers, and the upload.

/** @typedef {{keys: string[], label: string, count: string, color: string, tag: string, edits: string[], words: Record<string, string>}} Row */

const PIECE = 2 * 2 ** 20; // Jupyter drops the connection at a message of 10 MiB.

/** The answers, lowest first, and the tools that act on the selected one. */
KINDS.answers = (now, send) => {
  const id = `ordviz-${Math.random().toString(36).slice(2)}`;
  const el = add(null, "div", "arrange");
  const heading = add(el, "div", "heading");
  add(heading, "span", "title", now.name);
  const aside = add(heading, "span", "aside");
  const list = add(el, "div", "answers");
  assign(list, { role: "listbox", tabindex: 0, "aria-label": now.name });
  const toolbox = add(el, "div", "toolbox");
  /** @type {[name: string, [words: string, key: string]][]} */
  const tools = Object.entries(now.tools);
  const buttons = tools.map(([name, [words, key]]) => {
    const button = addButton(toolbox, words, () => act(name), `button ordviz-do-${name}`);
    return Object.assign(button, { title: key.replace("Arrow", "") });
  });
  /** @type {Row[]} */
  let rows = [];
  let answer = "";
  const selected = () => rows.findIndex((row) => row.keys.includes(answer));

  /** @param {string} action @param {string} [onto] */
  function act(action, onto) {
    send({ key: now.key, value: { action, about: now.about, answer, onto } });
  }

  /** @param {number} at */
  function select(at) {
    const [row, item] = [rows[at], /** @type {HTMLElement} */ (list.children[at])];
    if (!row.keys.includes(answer)) answer = row.keys[0];
    for (const other of list.children) other.ariaSelected = `${other === item}`;
    assign(list, { "aria-activedescendant": item.id });
    // Only the list scrolls: scrollIntoView would move the notebook too.
    const lowest = item.offsetTop + item.offsetHeight - list.clientHeight;
    if (list.clientHeight) list.scrollTop = clamp(list.scrollTop, [lowest, item.offsetTop]);
    tools.forEach(([name, [words]], i) => {
      buttons[i].ariaDisabled = `${!row.edits.includes(name)}`;
      setText(buttons[i], row.words[name] ?? words);
    });
  }

  /** @param {Row} row @param {number} at */
  function addRow(row, at) {
    const item = add(list, "div", row.tag ? "answer ordviz-out" : "answer");
    assign(item, { role: "option", id: `${id}-${at}`, draggable: "true", title: row.label });
    add(item, "span", "swatch").style.background = row.color;
    add(item, "span", "name", row.label);
    if (row.tag) add(item, "span", "tag", row.tag);
    add(item, "span", "count", row.count);
    item.onpointerdown = () => select(at);
    item.ondragstart = (event) => event.dataTransfer?.setData(id, "");
    item.ondragover = (event) => {
      if (!event.dataTransfer?.types.includes(id)) return;
      event.preventDefault();
      item.classList.add("ordviz-target");
    };
    item.ondragleave = () => item.classList.remove("ordviz-target");
    item.ondrop = (event) => event.dataTransfer?.types.includes(id) && act("drop", row.keys[0]);
  }

  list.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    const pressed = (event.altKey ? "Alt+" : "") + event.key.replace("Backspace", "Delete");
    const tool = tools.find(([, [, key]]) => key.toLowerCase() === pressed.toLowerCase());
    /** @type {Record<string, number>} */
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -8, PageDown: 8, Home: -1e9, End: 1e9 };
    if (tool) act(tool[0]);
    else if (pressed in steps) select(clamp(selected() + steps[pressed], [0, rows.length - 1]));
    else return;
    event.preventDefault();
  };

  return {
    el,
    show(described, isPending) {
      assign(el, { "aria-busy": `${isPending}` });
      setText(aside, described.aside);
      if (described.rows === rows) return;
      if (described.about !== now.about) answer = "";
      [now, rows] = [described, described.rows];
      const scrolled = list.scrollTop;
      list.replaceChildren();
      rows.forEach(addRow);
      list.scrollTop = scrolled;
      select(Math.max(selected(), 0));
    },
  };
};

KINDS.file = ({ key, endings }, send) => {
  const el = add(null, "span", "upload");
  const picker = Object.assign(add(el, "input", "picker"), { type: "file", hidden: true, accept: endings.join(",") });
  const button = addButton(el, "", () => picker.click());
  const progress = add(el, "span", "progress");
  progress.role = "status";

  /** Each piece waits for the one before, so a slow link is never flooded. @param {File} [file] */
  async function upload(file) {
    if (!file || button.ariaBusy === "true") return;
    button.ariaBusy = button.ariaDisabled = "true";
    try {
      let answer = await send({ key, value: { name: file.name, size: file.size } });
      for (let offset = 0; answer?.more; offset += PIECE) {
        const isLast = offset + PIECE >= file.size;
        setText(progress, isLast ? WORDS.reading : `${WORDS.uploading} ${Math.round((100 * offset) / file.size)}%`);
        answer = await send({ key, value: { offset } }, [await file.slice(offset, offset + PIECE).arrayBuffer()]);
      }
    } catch {
      await send({ key, value: {} });
    }
    button.ariaBusy = button.ariaDisabled = "false";
    setText(progress, (picker.value = ""));
  }

  picker.onchange = () => upload(picker.files?.[0]);
  el.addEventListener("ordviz-drop", (event) => upload(/** @type {CustomEvent} */ (event).detail));
  return {
    el,
    show({ name, look }) {
      setText(button, name);
      assign(button, { "data-look": look });
    },
  };
};

form.attach = (screen) => {
  const { root } = screen;
  root.classList.add("ordviz-guide");
  const lists = ["bar", "side", "prompt"].map((region) => new ControlList(add(null, "div", region), screen.send, region));
  const [bar, side, prompt] = lists;
  prompt.el.ariaLive = "polite";
  screen.top.before(bar.el);
  const main = add(null, "div", "main");
  screen.body.before(side.el, main);
  main.append(prompt.el, screen.body);
  screen.lists.push(...lists);
  screen.on("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  screen.on("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    bar.parts.get("upload")?.el.dispatchEvent(new CustomEvent("ordviz-drop", { detail: event.dataTransfer.files[0] }));
  });
  /** @type {unknown[]} */
  let shown = [];
  return (parts, pending) => {
    const waiting = parts.filter(({ key }) => pending.has(key)).map(({ key }) => key).join();
    if (parts === shown[0] && waiting === shown[1]) return;
    shown = [parts, waiting];
    const regionOf = (/** @type {Description} */ { fold }) => lists.find((list) => list.plain === fold) ?? side;
    screen.keepingFocus(() => lists.forEach((list) => list.show(parts.filter((part) => regionOf(part) === list), pending)));
  };
};
