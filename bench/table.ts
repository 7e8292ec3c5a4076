type Cell = string | number;

export function printRow(cells: Cell[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printTableHeader(headings: string[]): void {
  printRow(headings);
  printRow(headings.map(() => '---'));
}

export function printTable(headings: string[], rows: Cell[][]): void {
  printTableHeader(headings);
  for (const cells of rows) printRow(cells);
  console.log();
}
