// Presses "Load more" for as long as that brings more.
({boilerplate, words, idle}, {pressable, labelsOf, isOffered, sendsForm, mayPress, press, checkpoint}) => {
  const maxPresses = 50, longestLabel = 40;
  const loadMore = new RegExp(words.more, 'iu'), notContent = new RegExp(words.notContent, 'iu');
  // spent are the buttons that brought nothing.
  const spent = new WeakSet();
  let presses = 0, pending = null, undone = null;

  const amount = () => document.body.innerText.length + document.links.length;
  const saysMore = control => {
    const labels = labelsOf(control).filter(label => label.length <= longestLabel);
    return labels.some(label => loadMore.test(label)) && !labels.some(label => notContent.test(label));
  };
  const buttons = () => [...document.querySelectorAll(pressable)].filter(control =>
    !spent.has(control) && saysMore(control) && !control.matches('[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded=true]') &&
    !control.closest(boilerplate) && isOffered(control));

  // hasEnded is false while the last press may yet bring something.
  const hasEnded = settled => {
    const {button, before, point} = pending;
    if (point.lostShare() > 0.5 || point.hasMoved() && point.hasOtherHeadline()) {
      if (!settled) return false;
      undone = {point, wasLink: point.hasMoved()};
    } else if (amount() <= before + longestLabel / 2) { // its own label may change
      if (!settled) return false;
      if (amount() <= before) spent.add(button);
    }
    pending = null;
    return true;
  };

  return {
    isUndone: () => Boolean(undone),

    async step(settled) {
      if (pending && !hasEnded(settled)) return 'wait';
      const button = !undone && presses < maxPresses && buttons().find(control => !sendsForm(control));
      if (!button) return '';
      if (!mayPress()) return 'wait';
      pending = {button, before: amount(), point: checkpoint()};
      presses++;
      press(button);
      await idle();
      return 'press';
    },

    restore() {
      const wasWaiting = pending && !hasEnded(false);
      if (pending) hasEnded(true);
      undone?.point.rollBack();
      return (undone ? !undone.wasLink : wasWaiting || buttons().length) ? 'press' : '';
    },
  };
}
