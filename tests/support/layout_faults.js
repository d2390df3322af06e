// Runs in the page, and lists what overlaps, overflows or is cut off without a sign.
() => {
  const SLACK_PX = 1;
  const LINE_SLACK = 0.2; // the boxes of two lines of text may overlap by this share of their height
  const faults = [];
  const root = document.querySelector("#question[open]") ?? document.querySelector(".dialog[open]") ?? document.body;
  const isTelevision = document.body.classList.contains("television");
  const name = (element) => `${element.tagName}.${element.className} "${element.textContent.slice(0, 30)}"`;

  const page = document.documentElement;
  if (page.scrollWidth > innerWidth || page.scrollHeight > innerHeight)
    faults.push("the page is larger than the screen");

  // The part of a box that is drawn. Only a phone's scrolling area or an ellipsis may hide the rest.
  function visiblePart(element, { left, right, top, bottom }, slack) {
    for (let parent = element; parent; parent = parent.parentElement) {
      const style = getComputedStyle(parent);
      const isScreen = parent === root;
      if (style.overflowY === "visible" && !isScreen) continue;
      const frame = parent.getBoundingClientRect();
      const mayHide = style.webkitLineClamp !== "none" || (!isTelevision && parent.matches("#stage, .contents"));
      if (left < frame.left - SLACK_PX - slack || right > frame.right + SLACK_PX + slack)
        faults.push(`too wide: ${name(element)}`);
      if (!mayHide && (top < frame.top - SLACK_PX || bottom > frame.bottom + SLACK_PX))
        faults.push(`too high: ${name(element)}`);
      [top, bottom] = [Math.max(top, frame.top), Math.min(bottom, frame.bottom)];
      if (bottom <= top) return null;
      if (isScreen) break;
    }
    return { element, left, right, top, bottom };
  }

  const boxes = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.nodeType === Node.TEXT_NODE ? node.parentElement : node;
    if (!element.checkVisibility() || element.closest(".unseen, .language")) continue;
    if (node === element) {
      if (element.matches("button, input, select, img, .chip"))
        boxes.push(visiblePart(element, element.getBoundingClientRect(), 0));
    } else if (!element.closest(".card")) {
      const range = document.createRange();
      range.selectNodeContents(node);
      for (const { left, right, top, bottom, height } of range.getClientRects()) {
        const inset = height * LINE_SLACK;
        boxes.push(visiblePart(element, { left, right, top: top + inset, bottom: bottom - inset }, inset));
      }
    }
  }

  const drawn = boxes.filter(Boolean);
  drawn.forEach((one, index) => {
    for (const other of drawn.slice(index + 1)) {
      const width = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const height = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      const isNested = one.element.contains(other.element) || other.element.contains(one.element);
      if (width > SLACK_PX && height > SLACK_PX && !isNested)
        faults.push(`${name(one.element)} overlaps ${name(other.element)}`);
    }
  });
  for (const control of root.querySelectorAll("button:not(.card)")) {
    if (control.scrollWidth > control.clientWidth + SLACK_PX) faults.push(`text leaves its button: ${name(control)}`);
  }
  for (const element of root.querySelectorAll("*")) {
    const { display, gap } = getComputedStyle(element);
    if (display.endsWith("flex") && gap !== "normal") faults.push(`Chromium 76 has no gap here: ${name(element)}`);
  }
  return [...new Set(faults)];
};
