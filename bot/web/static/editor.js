// The draft in the editor: whether it has been changed, and its length as the platform counts it.
"use strict";

function isEdited() {
  const editor = $("#editor");
  return Boolean(editor) && editor.elements.text.value.trim() !== editor.elements.original.value.trim();
}

const mayDropEdit = () => !isEdited() || confirm("Discard your edit?");

function fitEditor() {
  const text = $("#text");
  if (!text) return;
  $("#page").classList.toggle("edited", isEdited());
  text.style.height = "auto";
  text.style.height = `${text.scrollHeight + 2}px`;
}

// The server counts, so that the rules for links and emoji stand in one place.
async function recount() {
  const editor = $("#editor");
  if (!editor) return;
  const { text, csrf_token: token } = editor.elements, counted = text.value;
  const body = new URLSearchParams({ text: counted, csrf_token: token.value });
  const response = await request(editor.dataset.count, { method: "POST", body }).catch(() => null);
  if (!response?.ok) return;
  const { count, limit } = await response.json();
  if (text.value !== counted || !text.isConnected) return;
  $("#count").textContent = `${count} / ${limit}`;
  $("#count").classList.toggle("over", count > limit);
}

let countTimer;
function textChanged() {
  fitEditor();
  clearTimeout(countTimer);
  countTimer = setTimeout(recount, 120);
}

document.addEventListener("input", ({ target }) => target.id === "text" && textChanged());
document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-revert]")) return;
  $("#text").value = $("#editor").elements.original.value;
  textChanged();
});
document.addEventListener("shown", fitEditor);
addEventListener("resize", fitEditor);
addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
