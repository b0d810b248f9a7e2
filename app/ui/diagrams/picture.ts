import type { Labelled } from './camera';

/** A sanitised SVG: shapes and text alone, coloured by the theme. */
export interface Picture extends Labelled {
  svg: SVGSVGElement;
  /** The name on a block diagram's outer frame. */
  title: string;
  /** The name on each box that opens, by the diagram that it leads to, in the order of drawing. */
  links: ReadonlyMap<string, string>;
}

const svgNamespace = 'http://www.w3.org/2000/svg';
const closedShapes = new Set(['rect', 'polygon', 'ellipse', 'path']);
const kept = new Set([...closedShapes, 'g', 'text', 'line', 'polyline', 'circle']);
const geometry =
  /^([cr]?[xy][12]?|r|d|width|height|points|transform|font-size|text-anchor|stroke-dasharray)$/;

/** A property that the compiler gives in `style`, or Graphviz as an attribute. */
function readPaint(element: Element, name: string): string {
  const inStyle = new RegExp(`${name}: ?([^;]+)`).exec(element.getAttribute('style') ?? '');
  return inStyle?.[1] ?? element.getAttribute(name) ?? '';
}

/** Null for what is left out: the background, shadows, and whatever is not a plain shape. */
function copyShape(element: Element): SVGElement | null {
  const { localName } = element;
  const fill = readPaint(element, 'fill');
  const isBackground =
    /^(white|#ffffff|#cccccc)$/.test(fill) && readPaint(element, 'stroke') === 'none';
  if (!kept.has(localName) || isBackground) return null;

  const copy = document.createElementNS(svgNamespace, localName);
  for (const { name, value } of element.attributes)
    if (geometry.test(name)) copy.setAttribute(name, value);
  if (localName === 'text') copy.textContent = element.textContent;
  if (readPaint(element, 'stroke-dasharray')) copy.classList.add('dashed');
  if (element.classList.contains('edge')) copy.classList.add('edge');
  if (closedShapes.has(localName) && /^(#[\da-f]{6}|(?!none)[a-z]+)$/i.test(fill)) {
    copy.classList.add('box');
    copy.style.setProperty('--tint', fill);
  }
  return copy;
}

const nameIn = (label: Element | null | undefined) => label?.textContent ?? '';

function asLink(shape: SVGElement, diagram: string, name: string): void {
  shape.dataset.diagram = diagram;
  shape.setAttribute('role', 'link');
  shape.setAttribute('tabindex', '0');
  shape.setAttribute('aria-label', `Open ${name}`);
}

/**
 * Copies the shapes of the compiler's or Graphviz's SVG, so that no label can become markup.
 * A box opens if it is a link of the compiler's, or a node of Graphviz's whose id is in `opening`.
 */
export function parsePicture(text: string, opening: string[] = []): Picture {
  const source = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
  const [, , width = 1, height = 1] = (source.getAttribute('viewBox') ?? '').split(' ').map(Number);
  const links = new Map<string, string>();

  const copyChildren = (from: Element, to: Element, link: string | null) => {
    for (const child of from.children) {
      if (child.localName === 'a') copyChildren(child, to, child.getAttribute('xlink:href'));
      const copy = copyShape(child);
      if (!copy) continue;
      if (opening.includes(from.id) && copy.classList.contains('box')) {
        const name = nameIn(from.querySelector('text'));
        asLink(copy, from.id, name);
        links.set(from.id, name);
      }
      if (link && copy.localName === 'rect') {
        // A box's label follows it, in a link of its own.
        const name = nameIn(from.nextElementSibling?.querySelector('text'));
        asLink(copy, link, name);
        links.set(link, name);
      }
      if (copy.localName === 'g') copyChildren(child, copy, null);
      to.append(copy);
    }
  };
  const svg = document.createElementNS(svgNamespace, 'svg');
  svg.setAttribute('viewBox', `0 0 ${width} ${height}`);
  svg.setAttribute('width', String(width));
  svg.setAttribute('height', String(height));
  copyChildren(source, svg, null);
  const title = nameIn([...svg.querySelectorAll('text:not([text-anchor])')].at(-1));
  const texts = [...svg.querySelectorAll('text[text-anchor]')];
  const read = (element: Element | undefined, name: string) =>
    Number(element?.getAttribute(name) ?? 0);
  // Graphviz counts upward from the bottom.
  const labels = texts.map((it) => ({ x: read(it, 'x'), y: (read(it, 'y') + height) % height }));
  return { svg, width, height, title, links, labels, fontSize: read(texts[0], 'font-size') || 11 };
}
