export const formatCode = (text: string): string => `\`${text}\``;

/** A Markdown table without column padding, so that a change to one row does not realign the others. */
export function formatTable(headings: string[], rows: string[][]): string {
  const lines = [headings, headings.map(() => '---'), ...rows].map(
    (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`,
  );
  return ['<!-- prettier-ignore -->', ...lines].join('\n');
}

/** Uses exponential notation only where it is much shorter: 1e9, but 65535. */
export function formatNumber(value: number): string {
  const exponential = value.toExponential().replace('e+', 'e');
  return exponential.length + 3 < String(value).length ? exponential : String(value).replace('e+', 'e');
}
