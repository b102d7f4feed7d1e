// Building elements. Strings only ever become text nodes.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

export const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#icon-${name}` }));

export function addIcons(root) {
  for (const element of root.querySelectorAll("[data-icon]"))
    element.prepend(icon(element.dataset.icon));
}

/** The elements under `root` that have a `data-part`, by that name. */
export const partsOf = (root) =>
  Object.fromEntries(
    [...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]),
  );

/** Put a copy of a template in `parent`, in place of what was there, and return its parts. */
export function mount(parent, template) {
  parent.replaceChildren(document.getElementById(template).content.cloneNode(true));
  addIcons(parent);
  return partsOf(parent);
}

/** Make `element` the only one under `root` that is marked as current. */
export function setCurrent(root, element) {
  for (const other of root.querySelectorAll("[aria-current]"))
    other.removeAttribute("aria-current");
  element?.setAttribute("aria-current", "true");
}
