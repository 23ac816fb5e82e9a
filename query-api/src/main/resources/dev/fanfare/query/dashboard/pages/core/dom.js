// DOM creation and patching. A string always becomes a text node and is never parsed as HTML.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Array<Child>} Children */

/**
 * Creates an element. A function in `attributes` is registered as an event listener, and `data-key`
 * identifies the node for `patchChildren`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} attributes
 * @param {Children} children
 */
export function createElement(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value != null && value !== false)
      setAttribute(node, name, value === true ? "" : `${value}`);
  }
  toNodes(children).forEach((child) => node.append(child));
  return node;
}

/**
 * Returns the element for `selector`, which must exist in the document.
 * @param {string} selector
 */
export function getElement(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Updates the children of `parent` to match `content`, reusing existing nodes where possible. This
 * preserves focus, text selection and the existing nodes' listeners.
 * @param {HTMLElement} parent
 * @param {Child} content
 */
export function patchChildren(parent, content) {
  const old = [...parent.childNodes];
  const oldNodesByKey = new Map(old.map((node) => [getNodeKey(node), node]));
  const unkeyedOldNodes = old.filter((node) => getNodeKey(node) === undefined).values();
  const resultNodes = toNodes(content).map((newNode) => {
    const matchingNode =
      getNodeKey(newNode) === undefined
        ? unkeyedOldNodes.next().value
        : oldNodesByKey.get(getNodeKey(newNode));
    return matchingNode?.nodeName === newNode.nodeName ? patchNode(matchingNode, newNode) : newNode;
  });
  const retainedNodes = new Set(resultNodes);
  old.filter((node) => !retainedNodes.has(node)).forEach((node) => node.remove());
  reorderChildren(parent, resultNodes);
}

/**
 * Orders the children of `parent` as `resultNodes`. Moving a node removes its focus, so the focused
 * node is never moved.
 * @param {Node} parent
 * @param {Node[]} resultNodes
 */
function reorderChildren(parent, resultNodes) {
  let nextNode = parent.firstChild;
  for (const node of resultNodes) {
    const keepsPosition = node === nextNode || node.contains(document.activeElement);
    if (!keepsPosition) parent.insertBefore(node, nextNode);
    nextNode = node.nextSibling;
  }
}

/**
 * @param {Node} old
 * @param {Node} newNode
 */
function patchNode(old, newNode) {
  if (old.isEqualNode(newNode)) return old;
  if (old instanceof HTMLElement && newNode instanceof HTMLElement) {
    for (const name of old.getAttributeNames()) {
      if (!newNode.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of newNode.attributes) setAttribute(old, name, value);
    patchChildren(old, [...newNode.childNodes]);
  } else {
    old.nodeValue = newNode.nodeValue;
  }
  return old;
}

/**
 * Sets an attribute. The Content-Security-Policy forbids the style attribute but allows the style
 * property.
 * @param {HTMLElement} node
 * @param {string} name
 * @param {string} value
 */
function setAttribute(node, name, value) {
  if (name === "style") node.style.cssText = value;
  else node.setAttribute(name, value);
}

/** @param {Node} node */
function getNodeKey(node) {
  return node instanceof HTMLElement ? node.dataset.key : undefined;
}

/**
 * @param {Child} child
 * @returns {Node[]}
 */
function toNodes(child) {
  if (Array.isArray(child)) return child.flatMap(toNodes);
  if (child == null || child === false || child === "") return [];
  return [child instanceof Node ? child : document.createTextNode(`${child}`)];
}
