// What a live widget needs of JupyterLab beyond its model. Other front ends do without.

/** "lost" lasts until the server is back; "stopped" is for good.
 * @typedef {"" | "lost" | "stopped"} Outage */

/** Report each change of outage, until the signal aborts.
 * @param {any} model @param {AbortSignal} signal @param {(outage: Outage) => void} report */
function watchKernel(model, signal, report) {
  const kernel = model.widget_manager?.kernel;
  if (!kernel) return;
  /** @type {Outage} */
  let outage = "";

  /** @param {unknown} _ @param {any} [news] */
  function check(_, news) {
    // A restart from another tab changes no status here: only the old kernel's last message tells.
    const isLeaving = news?.header?.msg_type === "shutdown_reply";
    const isGone = isLeaving || kernel.isDisposed || /dead|restarting|terminating/.test(kernel.status);
    const now = isGone ? "stopped" : kernel.connectionStatus === "connected" ? "" : "lost";
    if (outage !== "stopped" && now !== outage) report((outage = now));
  }

  for (const source of [kernel.statusChanged, kernel.connectionStatusChanged, kernel.iopubMessage, kernel.disposed]) {
    source.connect(check);
    signal.addEventListener("abort", () => source.disconnect(check));
  }
}

/** After a reload JupyterLab forgets which output a display ID names, so the kernel cannot update a still.
 * @param {any} model @param {string} name @param {Record<string, string>} data */
function replaceStill(model, name, data) {
  for (const { outputs } of model.widget_manager?.context?.model.cells ?? []) {
    for (let at = 0; at < (outputs?.length ?? 0); at++) {
      const isOurs = `${outputs.get(at).data["text/html"]}`.includes(`ordviz-still-${name}"`);
      if (isOurs) outputs.set(at, { output_type: "display_data", data, metadata: {} });
    }
  }
}
