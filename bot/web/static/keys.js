// A key presses the control that names it in `data-key`. The help lists them, and can turn them off.
"use strict";

const areKeysOn = () => localStorage.getItem("keys") !== "off";
const isShown = (control) => control.getClientRects().length > 0;

function moveInList(step) {
  const rows = $$("[data-row]"), at = rows.indexOf(document.activeElement);
  rows[at < 0 ? 0 : Math.min(Math.max(at + step, 0), rows.length - 1)].focus();
}

function press(key) {
  const scope = $("dialog[open]") ?? document;
  if (scope === document && "jk".includes(key) && $("[data-row]")) return moveInList(key === "j" ? 1 : -1), true;
  const controls = $$(`[data-key="${CSS.escape(key)}"]`, scope).filter((control) => control.hidden || isShown(control));
  // The undo in a toast is for the decision just made, so it comes before the case's own.
  const control = controls.find((one) => one.closest(".toast") || one.closest("details:not([open])")) ?? controls[0];
  if (control?.matches("input, textarea")) focusField(control);
  else control?.click();
  return Boolean(control);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || !key) return;
  const isTyping = target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    const scope = target.form ?? $("dialog[open]") ?? document;
    event.preventDefault();
    $$("[data-default]", scope).find(isShown)?.click();
  } else if (key === "Escape" && isTyping && !$("dialog[open]")) {
    $("main").focus({ preventScroll: true });
  } else if (key.length === 1 && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey && areKeysOn()) {
    // A key that is held down must never approve case after case.
    if (event.repeat && !"jk".includes(key)) return;
    if (press(key.toLowerCase())) event.preventDefault();
  }
});

function showKeySetting() {
  document.documentElement.classList.toggle("keys-off", !areKeysOn());
  if ($("#keys-on")) $("#keys-on").checked = areKeysOn();
}

document.addEventListener("shown", showKeySetting);
document.addEventListener("change", ({ target }) => {
  if (target.id !== "keys-on") return;
  localStorage.setItem("keys", target.checked ? "on" : "off");
  showKeySetting();
});
