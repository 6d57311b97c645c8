// Asks for the screen again every two seconds, and swaps its main part in.

// A swap would drop the selection, or the keyboard's place.
const inUse = (main) => !getSelection().isCollapsed || main.querySelector(":focus-visible");

async function refresh() {
  // location.href would carry a user name and password, which fetch refuses.
  const response = await fetch(location.origin + location.pathname + location.search);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  const main = document.querySelector("main");
  if (!main.isEqualNode(fresh) && !inUse(main)) main.replaceChildren(...fresh.childNodes);
}

async function keepFresh() {
  const offline = document.getElementById("offline");
  if (!document.hidden) {
    offline.hidden = await refresh().then(() => true, () => false);
  }
  setTimeout(keepFresh, 2000);
}

setTimeout(keepFresh, 2000);
