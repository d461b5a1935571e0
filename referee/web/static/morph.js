// Changing a page into the next state by touching only the elements that differ.

const COUNT_MS = 900;
const OWN_ATTRIBUTES = ["open", "data-settling"]; // set in the browser, so an update keeps them
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {Node} node */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.getAttribute("id")} ${node.getAttribute("name")}`;
}

/** Elements that stay keep their focus and what is typed. @param {Node} old @param {Node} wanted */
export function morphChildren(old, wanted) {
  let next = old.firstChild;
  for (const child of Array.from(wanted.childNodes)) {
    let match = next;
    while (match && identity(match) !== identity(child)) {
      match = child instanceof Element ? match.nextSibling : null;
    }
    if (!match) {
      old.insertBefore(child, next);
      continue;
    }
    while (next && next !== match) next = removed(next);
    next = match.nextSibling;
    morph(match, child);
  }
  while (next) next = removed(next);
}

/** @param {ChildNode} node @returns {ChildNode | null} the node after it */
function removed(node) {
  const after = node.nextSibling;
  node.remove();
  return after;
}

/** @param {Node} old @param {Node} wanted */
function morph(old, wanted) {
  if (old.isEqualNode(wanted) && !counting.has(old)) return;
  if (!(old instanceof Element && wanted instanceof Element)) {
    old.nodeValue = wanted.nodeValue;
    return;
  }
  const counts = old.hasAttribute("data-count") && wanted.hasAttribute("data-count");
  if (old.hasAttribute("data-own")) return;
  for (const name of old.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !OWN_ATTRIBUTES.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  counting.delete(old);
  if (counts) countTo(old, wanted.textContent || "");
  else morphChildren(old, wanted);
}

/** @type {Map<Node, string>} The numbers that are counting, each with where it will stop. */
const counting = new Map();

/** @param {Element} element @param {string} text */
function countTo(element, text) {
  const [from, to, began] = [Number(element.textContent), Number(text), performance.now()];
  if (calm.matches || !Number.isInteger(from) || String(Math.round(to)) !== text) {
    element.textContent = text;
    return;
  }
  counting.set(element, text);
  const step = () => {
    if (counting.get(element) !== text) return;
    const share = Math.min(1, (performance.now() - began) / COUNT_MS);
    element.textContent = String(Math.round(from + (to - from) * share));
    if (share < 1) setTimeout(step, 30);
    else counting.delete(element);
  };
  step();
}
