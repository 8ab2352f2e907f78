import type { Bar, Box, Graph } from "./blocks.ts";

const WIDTH = 920;
const BOX = { width: 180, height: 28, pitch: 40, letters: 27 };
const FILLS = ["#f2f4f7", "#fff3d6", "#e3edfb", "#e9f6ee"];

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function diagram({ columns, edges }: Graph): string {
  const rows = Math.max(1, ...columns.map(({ boxes }) => boxes.length));
  const pitch = (WIDTH - BOX.width - 2) / Math.max(1, columns.length - 1);
  const places = new Map<Box, { x: number; y: number }>();
  const shapes = columns.flatMap(({ title, boxes }, column) => {
    const x = 1 + column * pitch;
    const drawn = boxes.map((box, row) => {
      const y = 26 + (row + (rows - boxes.length) / 2) * BOX.pitch;
      places.set(box, { x, y: y + BOX.height / 2 });
      const label = box.label.length > BOX.letters ? `${box.label.slice(0, BOX.letters - 1)}…` : box.label;
      return `<rect x="${x}" y="${y}" width="${BOX.width}" height="${BOX.height}" rx="5" fill="${FILLS[column % FILLS.length]}" stroke="#8a94a3"/>${text(x + BOX.width / 2, y + 18, label)}`;
    });
    return [text(x + BOX.width / 2, 14, title, 'font-weight="600" fill="#566170"'), ...drawn];
  });
  const lines = edges.map(([from, to]) => {
    const [a = { x: 0, y: 0 }, b = a] = [places.get(from), places.get(to)];
    const middle = (a.x + BOX.width + b.x) / 2;
    return `<path d="M${a.x + BOX.width} ${a.y}C${middle} ${a.y} ${middle} ${b.y} ${b.x} ${b.y}" fill="none" stroke="#8a94a3"/>`;
  });
  return svg(26 + rows * BOX.pitch, [...lines, ...shapes]);
}

/** With many bars, only some are labelled. */
export function barChart(bars: readonly Bar[], most: number): string {
  const [height, pitch] = [90, Math.min(70, WIDTH / Math.max(1, bars.length))];
  const every = Math.ceil(62 / pitch);
  const shapes = bars.map(({ label, value, caption, isFlagged }, index) => {
    const [x, size] = [(index + 0.5) * pitch, (height * value) / Math.max(most, Number.MIN_VALUE)];
    const bar = `<rect x="${x - 0.36 * pitch}" y="${18 + height - size}" width="${0.72 * pitch}" height="${Math.max(size, 1)}" fill="${isFlagged ? "#b3261e" : "#3f6ea8"}"/>`;
    return index % every === 0
      ? bar + text(x, 14 + height - size, caption) + text(x, height + 33, label, 'fill="#566170"')
      : bar;
  });
  return svg(height + 40, shapes);
}

function text(x: number, y: number, words: string, more = ""): string {
  return `<text x="${x}" y="${y}" text-anchor="middle" ${more}>${escapeHtml(words)}</text>`;
}

function svg(height: number, shapes: readonly string[]): string {
  return `<svg role="img" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" height="${height}">${shapes.join("")}</svg>`;
}
