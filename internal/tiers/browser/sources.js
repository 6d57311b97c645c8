// Runs in the page before its own scripts, and tells probe.js the text behind what the page draws: diagrams, editors and API viewers.
(channel, mark) => {
  const diagram = /mermaid|diagram|uml|graphviz|flowchart|chart/i;
  // drawn maps an element to the text that it had, or whose place it took.
  const drawn = new Map();
  const isSource = node => node instanceof Element &&
    diagram.test(node.getAttribute('class') + node.firstElementChild?.getAttribute('class'));

  const watcher = new MutationObserver(changes => {
    for (const {target, removedNodes: [removed], addedNodes: [added]} of changes) {
      const lostItsText = removed instanceof Text && (target.localName === 'pre' || isSource(target));
      if (lostItsText && !drawn.has(target)) drawn.set(target, removed.data);
      if (removed?.localName === 'pre' && isSource(removed) && added instanceof Element) drawn.set(added, removed.textContent);
    }
  });
  document.addEventListener('readystatechange', () => watcher.observe(document, {childList: true, subtree: true}), {once: true});

  // An editor draws only the lines that show.
  const editors = {
    '.CodeMirror': element => element.CodeMirror.getValue(),
    '.cm-editor': element => {
      const content = element.querySelector('.cm-content');
      return (content.cmView ?? content.cmTile).view.state.doc.toString();
    },
    '.monaco-editor': element => monaco.editor.getEditors().find(editor => editor.getDomNode() === element).getValue(),
    '.ace_editor': element => element.env.editor.getValue(),
  };

  addEventListener(channel + 'sources', () => {
    for (const [element, text] of drawn) {
      const isPicture = element.querySelector('svg, canvas, img') || element.textContent.trim() === '';
      if (isPicture && text.trim().includes('\n')) element.setAttribute(mark, text);
    }
    for (const [selector, read] of Object.entries(editors)) {
      for (const element of document.querySelectorAll(selector)) {
        try {
          element.setAttribute(mark, read(element));
        } catch { // the page keeps its editor to itself, so tidy.js reads the lines
        }
      }
    }
  });

  // Swagger UI may be handed its document by a script.
  addEventListener(channel + 'reference', () => {
    const detail = window.ui?.specSelectors?.specStr?.();
    if (detail) dispatchEvent(new CustomEvent(channel + 'reference!', {detail}));
  });
}
