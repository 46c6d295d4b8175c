// Moving the focus, without losing it off a small screen.

/** Whether any part of an element is on the screen. */
export function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < window.innerHeight;
}

/** Focus an element, and scroll no further than it takes to show the whole of it. */
export function focusInSight(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}
