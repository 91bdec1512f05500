// A click or a key in a card stays there. JupyterLab would otherwise select the card's cell, and
// the next Shift+Enter would run it again and wipe out the student's choice.
{
  const card = document.currentScript?.parentElement;
  card?.addEventListener("mousedown", (event) => event.stopPropagation());
  card?.addEventListener("focusin", (event) => event.stopPropagation());
  card?.addEventListener("keydown", (event) => {
    const runs = event.shiftKey && event.key === "Enter";
    const shortcut = event.ctrlKey || event.metaKey || event.altKey || event.key === "Escape";
    if (!runs && !shortcut) event.stopPropagation();
  });
}
