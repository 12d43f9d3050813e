// The GM's taps. `data-do` holds an order to post, and `data-open` the address of a sheet.

import { addSymbol, fieldsOf, orderOf, unanswered } from "./forms.js";
import { coalesced, htmlOf, morph, parse, refresh } from "./live.js";

const DOUBLE_TAP_MS = 450;
const FINGER_PX = 28;
const UNREACHED = "inkledger did not answer. Try that again: it will land only once.";

const $ = (selector, within = document) => within.querySelector(selector);
const sheet = $("#sheet");
const toast = $("#toast");
const notice = $("#notice");
let lastTap = { at: -Infinity };
let lastOrder = { at: -Infinity };
let opening = 0;

function fill(place, html) {
  place.replaceChildren(...parse(html).body.childNodes);
}

// A finger would bring up the keyboard over the buttons that it came for.
function focusWithin(place) {
  const typing = matchMedia("(pointer: fine)").matches;
  const field = $("[data-field]", place);
  const first =
    $("[data-first]", place) ?? (field && ($("input:not([type=hidden]), select", field) ?? $("button", field)));
  const usable = first && (typing || !first.matches("input, select"));
  (usable ? first : $("h2", place))?.focus({ preventScroll: true });
}

async function open(address) {
  const turn = ++opening;
  const waiting = setTimeout(() => show('<h2 tabindex="-1">Reading the ledger…</h2>'), 200);
  const show = (html) => {
    if (turn !== opening) return;
    dismiss();
    fill($("#sheet-body"), html);
    sheet.dataset.source = address;
    if (!sheet.open) sheet.showModal();
    sheet.scrollTop = 0;
    focusWithin(sheet);
  };
  const html = await fetch(address).then(htmlOf, () => `<p>${UNREACHED}</p>`);
  clearTimeout(waiting);
  show(html);
}

function dismiss() {
  notice.hidden = true;
}

// A refusal or a preview appears where the GM is looking: in the sheet, or by the button.
function answerInPlace(source, html) {
  let place = $("#notice-body");
  if (sheet.open) {
    place = $(".answer", sheet) ?? $("#sheet-body");
  } else if (!notice.contains(source)) {
    notice.hidden = false;
    notice.opener = source;
    const box = source.getBoundingClientRect();
    const left = Math.min(box.left, document.documentElement.clientWidth - notice.offsetWidth - 8);
    notice.style.left = `${Math.max(8, left) + scrollX}px`;
    notice.style.top = `${box.bottom + scrollY + 8}px`;
  }
  fill(place, html);
  place.scrollIntoView({ block: "nearest" });
  $("[tabindex]", place)?.focus({ preventScroll: true });
}

async function send(order, source) {
  const text = JSON.stringify(order);
  const same = text === lastOrder.text;
  const recent = lastOrder.done && performance.now() - lastOrder.at < DOUBLE_TAP_MS;
  if (same && (lastOrder.pending || recent)) return false;
  // If no answer came, the order may have landed; under the same name it cannot land twice.
  const tap = same && lastOrder.lost ? lastOrder.tap : crypto.getRandomValues(new Uint32Array(4)).join("-");
  const sent = (lastOrder = { text, tap, at: performance.now(), pending: true });
  source.setAttribute("aria-busy", "true");
  const refusal = (html) => ({ html: `<div class="refusal" role="alert" tabindex="-1">${html}</div>` });
  let answer = refusal(UNREACHED);
  try {
    const reply = await fetch("do", { method: "POST", body: JSON.stringify({ ...order, tap }) });
    if (reply.headers.get("content-type") === "application/json") answer = await reply.json();
    else answer = refusal(await htmlOf(reply));
  } catch {
    sent.lost = true;
  }
  Object.assign(sent, { pending: false, done: answer.outcome === "done" });
  source.removeAttribute("aria-busy");
  if (!sent.done) {
    answerInPlace(source, answer.html);
    return false;
  }
  if (sheet.contains(source)) sheet.close();
  dismiss();
  fill(toast, answer.html);
  refresh();
  return true;
}

// The second half of a double tap must not land on whatever the first half uncovered.
function isEcho(event) {
  if (!event.detail) return false;
  const near = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < FINGER_PX;
  const second = event.detail > 1 || event.pointerType === "touch";
  return near && second && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
}

function tapped(button) {
  const { dataset } = button;
  const input = $("input", button.closest("[data-field]") ?? button);
  if (dataset.do) send(JSON.parse(dataset.do), button);
  else if (dataset.open) open(dataset.open);
  else if (dataset.count) search(dataset.count);
  else if (dataset.symbol) addSymbol(input, dataset.symbol);
  else if ("pick" in dataset) {
    input.value = dataset.pick;
    for (const other of button.parentNode.children) other.ariaPressed = other === button;
    if ("decisive" in dataset) button.form.requestSubmit();
  } else if ("close" in dataset) close(button);
}

function close(within) {
  if (toast.contains(within)) toast.replaceChildren();
  else if (sheet.open) sheet.close();
  else if (!notice.hidden) {
    dismiss();
    notice.opener.focus();
  }
}

document.addEventListener("click", (event) => {
  if (isEcho(event)) return event.preventDefault();
  const button = event.target.closest("button");
  if (event.detail && button?.matches("[data-do], [data-open], [data-decisive], [data-close], [type=submit]")) {
    lastTap = { x: event.clientX, y: event.clientY, at: event.timeStamp };
  }
  if (!notice.contains(event.target)) dismiss();
  if (button) tapped(button);
  else if (event.target === sheet && sheet.pressedOutside) sheet.close();
});

// Selecting text and letting go outside the sheet must not throw the form away.
sheet.addEventListener("pointerdown", (event) => (sheet.pressedOutside = event.target === sheet));
sheet.addEventListener("close", () => sheet.open || opening++);

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.id === "search") return search();
  if (form.id === "finder") return $("#catalog li:not([hidden]) button")?.click();
  const missing = unanswered(form);
  for (const field of form.querySelectorAll("[data-required]")) {
    field.classList.toggle("missing", field === missing);
  }
  if (missing) return $("input:not([type=hidden]), select, button", missing)?.focus();
  const order = orderOf(form);
  const done = await send(order, form);
  if (done && form.id === "jot" && JSON.stringify(orderOf(form)) === JSON.stringify(order)) form.reset();
});

function search(count) {
  const filled = [...new FormData($("#search")), ["count", count]].filter(([, value]) => value);
  history.replaceState(null, "", `history?${new URLSearchParams(filled)}`);
  refresh();
}

const rewind = coalesced(async () => {
  const reply = await fetch(`then?at=${$("#slider").value}`);
  const then = parse(await htmlOf(reply)).getElementById("then-table");
  if (then) morph($("#then-table"), then);
});

// A slider that was left at the present stays there.
let present = $("#slider")?.max;
document.addEventListener("refreshed", () => {
  const slider = $("#slider");
  if (!slider || slider.max === present) return;
  if ([present, slider.max].includes(slider.value)) {
    slider.value = slider.max;
    rewind();
  }
  present = slider.max;
});

function narrow(text) {
  const words = text.toLowerCase().split(/\s+/);
  const items = [...document.querySelectorAll("#catalog li")];
  const named = items.filter((item) => words.every((word) => item.dataset.path.includes(word)));
  for (const item of items) {
    const about = words.every((word) => item.textContent.toLowerCase().includes(word));
    item.hidden = named.length ? !named.includes(item) : !about;
  }
}

// Bits, conditions and counters are offered for whoever is chosen.
async function offerAgain(form) {
  const { who, toon } = fieldsOf(form);
  const address = `${sheet.dataset.source}&${new URLSearchParams({ chosen: who ?? toon ?? "" })}`;
  const fresh = parse(await htmlOf(await fetch(address)));
  for (const old of form.querySelectorAll("[data-offers]")) morph(old, fresh.getElementById(old.id));
}

document.addEventListener("input", ({ target }) => {
  if (target.id === "slider") rewind();
  else if (target.form?.id === "search") search();
  else if (target.form?.id === "finder") narrow(target.value);
  else if (target.closest("[data-field=who], [data-field=toon]") && $("[data-offers]", target.form)) {
    offerAgain(target.form);
  }
  // A preview is of the form as it was.
  if (target.form?.dataset.within) $(".answer", sheet).replaceChildren();
});

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  if (event.key === "Escape" && !sheet.open) return close(null);
  const typing = event.target.matches("input:not([type=range], [type=checkbox]), select");
  if (typing || sheet.open || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = $(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  target.focus();
  target.click();
});
