// Asks for the screen again every two seconds, and changes only what differs, so that focus, a selection and a click stay.

const pause = 2000, oldAfter = 7000, giveUpAfter = 30000;
const warning = document.getElementById("stale");
let readAt = Date.now(), fault = "", held = false, pressed = false;

// Siblings with equal keys are the same thing at two moments.
const keyOf = (node) => [node.nodeName, node.dataset?.key ?? (node.id || node.getAttribute?.("href"))].join(" ");

function inUse(node) {
  const selection = getSelection();
  return node.contains(document.activeElement) || !selection.isCollapsed && selection.getRangeAt(0).intersectsNode(node);
}

// hold reports whether a node has to stay as it is, and then notes that the screen is behind.
const hold = (node) => inUse(node) && (held = true);

function patch(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (!hold(node)) node.data = fresh.data;
    return;
  }
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);

  // No child is ever moved, since that would take its focus. Others are rebuilt around it.
  const children = [...node.childNodes], keys = children.map(keyOf), coming = [...fresh.childNodes];
  const drop = (child) => hold(child) || child.remove();
  const stays = (child) => child.nodeType === Node.ELEMENT_NODE && inUse(child) && coming.some((c) => keyOf(c) === keyOf(child));
  for (let wanted; (wanted = coming.shift());) {
    const at = keys.indexOf(keyOf(wanted));
    // Text matches only in place, or a space would pass over the elements before the next one.
    if (at < 0 || at > 0 && (wanted.nodeType !== Node.ELEMENT_NODE || children.slice(0, at).some(stays))) {
      node.insertBefore(wanted, children[0] ?? null);
      continue;
    }
    keys.splice(0, at + 1);
    children.splice(0, at).forEach(drop);
    patch(children.shift(), wanted);
  }
  children.forEach(drop);
}

async function refresh() {
  // location.href could carry a user name and password, which fetch refuses.
  const response = await fetch(location.origin + location.pathname + location.search, { signal: AbortSignal.timeout(giveUpAfter) });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) {
    fault = fresh.getElementById("problem")?.textContent ?? `The server answers ${response.status}.`;
  } else if (!pressed) {
    held = false;
    for (const part of ["main", "#as-of"]) patch(document.querySelector(part), fresh.querySelector(part));
    [readAt, fault, document.title] = [Date.now(), "", fresh.title];
  }
}

function warn() {
  let text = "";
  if (fault || Date.now() - readAt > oldAfter) {
    text = `These figures are old. ${fault || (pressed ? "" : "The server has not answered yet.")}`;
  } else if (held) {
    text = "What you have selected or focused is old. The rest is up to date.";
  }
  if (document.getElementById("problem")) text = "";
  if (warning.textContent !== text) warning.textContent = text;
}

async function keepFresh() {
  if (!document.hidden) await refresh().catch(() => { fault = "The server does not answer."; });
  warn();
  setTimeout(keepFresh, document.hidden ? pause / 10 : pause);
}

// A row that moved between press and release would lose the click.
for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel", "blur"]) {
  addEventListener(type, (event) => { pressed = event.buttons === 1; });
}
// The second click of a double click would report on what the first has left.
let submitted = false;
addEventListener("pageshow", () => { submitted = false; });
addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (submitted) event.preventDefault();
  submitted = true;
});
setInterval(warn, 1000);
setTimeout(keepFresh, pause);
