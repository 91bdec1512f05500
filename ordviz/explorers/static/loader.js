/** @param {BlobPart} bytes */
async function load(bytes) {
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  const source = await new Response(stream).arrayBuffer();
  return import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

/** @param {{model: any}} view */
async function render(view) {
  const modules = (/** @type {any} */ (globalThis).ordvizModules ??= {});
  const module = await (modules[view.model.get("_module_name")] ??= load(view.model.get("_module")));
  return module.render(view);
}

export default { render };
