// viser's HTML panels only display. A press on a node's button is typed into the hidden text field
// that follows this script, which viser does send. It acts on the press, because a playing tree is
// redrawn before the release.
if (!window.searchtrackWired) {
  window.searchtrackWired = true;
  let presses = 0;
  document.addEventListener("pointerdown", (event) => {
    const act = event.target.dataset?.act;
    if (!act || event.button) return;
    const field = document.querySelector("div:has(> .st-wire) + div input");
    const type = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set;
    type.call(field, `${act} ${Date.now()}.${presses++}`);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
