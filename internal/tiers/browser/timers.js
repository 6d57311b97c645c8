// Runs in the page before its own scripts, and tells probe.js which timers are pending.
// A page with none, and no request, cannot change: it need not be waited for.
channel => {
  const tables = [];
  const wrap = (name, apply) => { window[name] = new Proxy(window[name], {apply}); };
  const { apply } = Reflect;

  const track = (starts, stops) => {
    const pending = new Map();
    tables.push(pending);
    for (const name of starts) {
      wrap(name, (start, self, [callback, ...rest]) => {
        const once = typeof callback === 'function' && name !== 'setInterval';
        const fire = function (...args) {
          pending.delete(id);
          return apply(callback, this, args);
        };
        const id = apply(start, self, [once ? fire : callback, ...rest]);
        pending.set(id, Math.min(Number(rest[0]) || 0, 1e6));
        return id;
      });
    }
    for (const name of stops) {
      wrap(name, (stop, self, args) => {
        pending.delete(args[0]);
        return apply(stop, self, args);
      });
    }
  };
  track(['setTimeout', 'setInterval'], ['clearTimeout', 'clearInterval']);
  track(['requestAnimationFrame'], ['cancelAnimationFrame']);
  track(['requestIdleCallback'], ['cancelIdleCallback']);

  // An endless animation brings no text, and would have a frame drawn sixty times a second.
  addEventListener('animationstart', ({target}) => {
    for (const animation of target.getAnimations({subtree: true})) {
      if (animation.effect.getTiming().iterations === Infinity) animation.pause();
    }
  }, true);

  const Answer = CustomEvent, send = dispatchEvent.bind(window);
  addEventListener(channel, () => {
    const delays = new Set(tables.flatMap(pending => [...pending.values()]));
    send(new Answer(channel + '!', {detail: [...delays].join()}));
  });
}
