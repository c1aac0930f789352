import { useCallback, useRef, useState } from "react";

/** Of a row and of the header, in pixels. */
export const rowHeight = 32;

// Browsers cap an element's height. Past this, a pixel of scrolling stands for several.
const tallest = 8_000_000;

/** Where a list of at most `capacity` equal rows is scrolled to. It costs the same for any length. */
export function useRowScroll(
  capacity: number,
  { row, header } = { row: rowHeight, header: rowHeight },
) {
  const element = useRef<HTMLElement | null>(null);
  const [view, setView] = useState({ scrollTop: 0, height: 800 });
  const scale = Math.max(1, Math.ceil((capacity * row) / tallest));

  const ref = useCallback(
    (node: HTMLElement | null) => {
      if (!node) return;
      element.current = node;
      const measure = () =>
        setView({ scrollTop: node.scrollTop, height: node.clientHeight - header });
      const resize = new ResizeObserver(measure);
      resize.observe(node);
      node.addEventListener("scroll", measure, { passive: true });
      return () => {
        resize.disconnect();
        node.removeEventListener("scroll", measure);
      };
    },
    [header],
  );

  const offset = Math.max(0, view.scrollTop) * scale;
  return {
    ref,
    scrolled: view.scrollTop > 0,
    top: Math.floor(offset / row),
    inView: Math.ceil(view.height / row) + 1,
    /** Where a row starts within the scrolled content. */
    position: (index: number) => index * row - offset + Math.max(0, view.scrollTop),
    height: (count: number) =>
      Math.min(count * row, view.height + (count * row - view.height) / scale),
    /** Scrolls no further than it takes to bring a row into view. */
    reveal(index: number) {
      const node = element.current;
      if (!node) return;
      const least = ((index + 1) * row - view.height) / scale;
      node.scrollTop = Math.min(Math.max(node.scrollTop, least), (index * row) / scale);
    },
  };
}

export type RowScroll = ReturnType<typeof useRowScroll>;
