// Keeps the focus on the page when the element that has it is removed, hidden or disabled.

/** Where the focus was. The browser moves a range along when the nodes around it are removed. */
interface Place {
  element: HTMLElement;
  range: Range;
  /** The dialog, menu or toast that it was in. */
  layer: Element | null;
}

/** Text fields are left out: keys that were meant as notes would be typed into them. */
const tabStops =
  ':is(button, select, summary, a[href], [tabindex]):not([tabindex="-1"], .cm-content, input)';

const isUsable = (element: Element) =>
  element.checkVisibility({ visibilityProperty: true }) && !element.matches(':disabled');

/** In the smallest part of the page around a place that has any, the next tab stop or the last. */
function findNearestStop({ range }: Place): HTMLElement | undefined {
  for (let part: Node | null = range.startContainer; part; part = part.parentNode) {
    if (!(part instanceof Element)) continue;
    const stops = [...part.querySelectorAll<HTMLElement>(tabStops)].filter(isUsable);
    const stop = stops.find((one) => range.comparePoint(one, 0) >= 0) ?? stops.at(-1);
    if (stop) return stop;
  }
  return undefined;
}

/**
 * Moves a focus that would be lost to what is nearest, until the signal aborts. It waits a frame,
 * so a view that knows a better place only has to put the focus there.
 */
export function keepFocus(signal: AbortSignal): void {
  /** One for the page, and one for each layer above it; the latest is last. */
  let places: Place[] = [];
  let frame = 0;

  function note({ target: element }: FocusEvent): void {
    if (!(element instanceof HTMLElement)) return;
    const range = new Range();
    range.setStartBefore(element);
    const layer = element.closest('dialog, [popover]');
    places = [
      ...places.filter((place) => layer && place.layer !== layer),
      { element, range, layer },
    ];
  }

  function check(): void {
    frame = 0;
    const last = places.at(-1);
    const active = document.activeElement;
    if (!last) return;
    if (isUsable(last.element)) {
      // The person has let go of it, by a press on the background.
      if (active === document.body && !last.layer) places = [];
      return;
    }
    if (active && active !== document.body && isUsable(active)) return;
    places = places.filter(({ layer }) => !layer || isUsable(layer));
    const place = places.at(-1);
    if (!place) return;
    const next = isUsable(place.element) ? place.element : findNearestStop(place);
    next?.focus({ preventScroll: true });
  }

  const checkSoon = () => (frame ||= requestAnimationFrame(check));
  const changes = new MutationObserver(checkSoon);
  changes.observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ['hidden', 'disabled', 'class', 'open'],
  });
  signal.addEventListener('abort', () => changes.disconnect());
  addEventListener('focusin', note, { signal });
  addEventListener('resize', checkSoon, { signal });
}
