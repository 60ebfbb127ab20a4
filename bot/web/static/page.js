// Sends forms without losing what is typed, keeps the page up to date, and works the dialogs.
"use strict";

const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const POLL_MS = 3000, LOADING_POLL_MS = 500, TOAST_MS = 5000, UNDO_TOAST_MS = 60000;
const UNREACHABLE = "factreply doesn’t answer. Check that it is running; nothing you typed is lost.";

// Every swap starts a new turn, so that a slow answer can't overwrite a newer page.
let turn = 0, isSending = false, movedOnAt = -Infinity;

const request = (address, options = {}) =>
  fetch(address, { ...options, headers: { "X-Desk": "1", ...options.headers } });
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const isJson = (response) => response.headers.get("Content-Type")?.includes("json");

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function toast(text) {
  $("#toasts").replaceChildren(element("div", "toast", text));
  fadeToasts();
}

function fadeToasts() {
  for (const shown of $$(".toast")) setTimeout(() => shown.remove(), $("form", shown) ? UNDO_TOAST_MS : TOAST_MS);
}

function complain(place, text) {
  $("#error")?.remove();
  const notice = Object.assign(element("div", "notice bad", text), { id: "error", role: "alert" });
  const isRoomy = place?.matches(".stack, .sheet, .confirm, .note-form, .card");
  (isRoomy ? place : $("dialog[open]") ?? $("main")).prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

const typedFields = () =>
  $$("#page :is(textarea, input):not([type=hidden], [type=checkbox], [type=radio])").filter(
    (field) => field.value !== field.defaultValue,
  );

// Runs `change`, and then puts back the focus and what was unfolded.
function keepingPlace(change) {
  const { id, selectionStart, selectionEnd } = document.activeElement;
  const unfolded = $$("details[open][id]").map((details) => details.id);
  change();
  for (const name of unfolded) document.getElementById(name)?.setAttribute("open", "");
  const focused = id && document.getElementById(id);
  if (focused && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
    if (selectionStart != null) focused.setSelectionRange(selectionStart, selectionEnd);
  }
}

function show(next, address, { keep = [], isNews = false } = {}) {
  turn += 1;
  const page = $("#page", next), target = new URL(page.dataset.address || address, location);
  const isSamePlace = target.pathname === location.pathname;
  if (!isNews) document.activeElement.matches("#text, #note") && document.activeElement.blur();
  history[isSamePlace ? "replaceState" : "pushState"](null, "", target);
  document.title = next.title;
  if (isSamePlace) {
    keepingPlace(() => {
      $("#page").replaceWith(page);
      for (const old of keep) Object.assign(document.getElementById(old.id) ?? {}, { value: old.value });
    });
  } else {
    $("#page").replaceWith(page);
    scrollTo(0, 0);
  }
  if (document.activeElement === document.body) $("main").focus({ preventScroll: true });
  const toasts = $$(".toast", next);
  if (toasts.length || !isSamePlace) $("#toasts").replaceChildren(...toasts);
  if (toasts.some((shown) => "decision" in shown.dataset)) movedOnAt = performance.now();
  $("#error, #invitation")?.scrollIntoView({ block: "center" });
  started();
}

function started() {
  fadeToasts();
  $("#page").dataset.shownAt = Date.now();
  document.dispatchEvent(new Event("shown"));
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const keep = typedFields().filter((field) => field.form !== form && (field.id === "note" || "stay" in form.dataset));
  const progress = element("p", "working hint", form.dataset.busy ?? "Working…");
  const slow = setTimeout(() => form.append(progress), 400);
  isSending = true;
  turn += 1;
  try {
    const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
    const response = await request(address, { method: "POST", body });
    if (isJson(response)) {
      const refusal = await response.json();
      for (const field of refusal.csrf_token ? $$("[name=csrf_token]") : []) field.value = refusal.csrf_token;
      return complain(form, refusal.error);
    }
    const next = parse(await response.text()), error = $("#error", next)?.textContent.trim();
    if (!$("#page", next)) return complain(form, `The server answered ${response.status}. Try again.`);
    const hasMoved = $("#case", next)?.dataset.revision !== $("#case")?.dataset.revision;
    if (error && !(hasMoved && response.status === 409)) return complain(form, error);
    if ("stay" in form.dataset && $("#case")) {
      form.reset();
      return takeNews(next, { isWanted: true });
    }
    const isSamePlace = new URL($("#page", next).dataset.address || response.url, location).pathname === location.pathname;
    show(next, response.url, { keep: isSamePlace ? keep : [] });
    if (!error && button?.id === "approve" && isSamePlace) $("[data-copy]")?.click();
  } catch (fault) {
    if (!(fault instanceof TypeError)) throw fault;
    complain(form, UNREACHABLE);
  } finally {
    isSending = false;
    clearTimeout(slow);
    progress.remove();
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target, button = event.submitter;
  if (form.method !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  // A second click, meant for the case just decided, mustn't decide the next one.
  const isEcho = button && "decides" in button.dataset && performance.now() - movedOnAt < 600;
  if (isSending || isEcho || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return;
  if (form.id === "editor" || "stay" in form.dataset || mayDropEdit()) send(form, button);
});

// What is being reviewed, typed or chosen is never swapped for something else.
function takeNews(next, { isWanted = false } = {}) {
  const shown = $("#case")?.dataset, latest = $("#case", next)?.dataset;
  const isBusy = typedFields().length || $("dialog[open], [name=claim_id]:checked, #unsaved");
  const hasMoved = shown?.revision !== latest?.revision;
  if (shown && shown.state !== "review" && shown.content !== latest.content && (!isBusy || isWanted)) {
    return show(next, location.href, { keep: typedFields(), isNews: true });
  }
  if (hasMoved) {
    $("#changed-what").textContent = $("#last-step", next).textContent;
    $("#changed").hidden = false;
  }
  $("#page").dataset.stamp = $("#page", next).dataset.stamp;
  document.title = next.title;
  keepingPlace(() => {
    for (const part of $$("[data-live]")) {
      const fresh = next.getElementById(part.id);
      if (!fresh || (hasMoved && part.id === "warnings")) continue;
      const { scrollLeft } = part;
      part.replaceWith(fresh);
      fresh.scrollLeft = scrollLeft;
    }
  });
}

async function poll() {
  const asked = turn, stamp = $("#page").dataset.stamp;
  let fault = "";
  try {
    if (!stamp || document.hidden || isSending) return;
    const response = await request(location.href, { headers: { "X-Stamp": stamp } });
    if (isJson(response)) fault = (await response.json()).error;
    else if (response.status === 200) {
      const next = parse(await response.text());
      if (asked === turn) takeNews(next);
    } else if (response.status !== 204) fault = UNREACHABLE;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    fault = UNREACHABLE;
  } finally {
    $("#offline")?.remove();
    if (fault) $("main").prepend(Object.assign(element("div", "notice warn", fault), { id: "offline" }));
  }
}

async function keepPolling() {
  for (let waited = 0; ; ) {
    await new Promise((resolve) => setTimeout(resolve, LOADING_POLL_MS));
    for (const clock of $$("[data-countdown]")) {
      const left = Math.round(clock.dataset.countdown - (Date.now() - $("#page").dataset.shownAt) / 1000);
      clock.textContent = left > 0 ? `It goes out in ${left} s.` : "It goes out at the bot’s next turn.";
    }
    waited += LOADING_POLL_MS;
    if (waited >= POLL_MS || $("[data-loading]")) {
      waited = 0;
      await poll().catch(console.error);
    }
  }
}

async function fill(place, address) {
  place.dataset.wanted = address;
  try {
    const response = await request(address);
    const content = isJson(response)
      ? [element("p", "notice bad", (await response.json()).error)]
      : parse(await response.text()).body.childNodes;
    if (place.dataset.wanted === address) place.replaceChildren(...content);
  } catch {
    place.replaceChildren(element("p", "notice bad", UNREACHABLE));
  }
}

async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    toast("Copied.");
  } catch {
    getSelection().selectAllChildren(source); // The clipboard is closed to pages without TLS.
    toast(document.execCommand("copy") ? "Copied." : "The text is selected. Copy it from there.");
  }
}

function switchTheme() {
  const root = document.documentElement, system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  // Back at the system's own theme, the page follows the system again.
  document.cookie = `theme=${root.dataset.theme}; path=/; samesite=lax; max-age=${root.dataset.theme === system ? 0 : 31536000}`;
}

document.addEventListener("click", async (event) => {
  const control = event.target.closest("button, a"), data = control?.dataset ?? {};
  if (data.open) {
    const dialog = document.getElementById(data.open), lazy = $("[data-load]", dialog);
    dialog.showModal();
    if (lazy) fill(lazy, lazy.dataset.load);
  }
  if ("close" in data) control.closest("dialog").close();
  if ("dismiss" in data) control.closest(".toast").remove();
  if (data.focus) focusField(document.getElementById(data.focus));
  if (data.copy) copy(document.getElementById(data.copy));
  if ("themeSwitch" in data) switchTheme();
  if ("swap" in data && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    if (isSending || !mayDropEdit()) return;
    isSending = true; // Until the chosen draft is there, a key mustn't approve the old one.
    try {
      const response = await request(control.href);
      if (!response.ok) throw new Error(response.statusText);
      show(parse(await response.text()), control.href, { keep: typedFields().filter((field) => field.id === "note") });
      $("#editor")?.scrollIntoView({ block: "nearest" });
    } catch {
      location.assign(control.href);
    } finally {
      isSending = false;
    }
  }
});

function focusField(field) {
  field.focus();
  field.setSelectionRange?.(field.value.length, field.value.length);
}

let searchTimer;
document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-auto] select")) target.form.submit();
  if (target.dataset.choices) {
    for (const chosen of $$("[name=claim_id]:checked")) chosen.checked = false;
    clearTimeout(searchTimer);
    const address = `${target.dataset.choices}?${new URLSearchParams({ q: target.value.slice(0, 500) })}`;
    searchTimer = setTimeout(() => fill($("#choices"), address), 200);
  }
});

addEventListener("popstate", () => location.hash || location.reload());
document.addEventListener("visibilitychange", poll);
document.addEventListener("DOMContentLoaded", () => {
  if ($("#page").dataset.address) history.replaceState(null, "", $("#page").dataset.address);
  $(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  started();
  keepPolling();
});
