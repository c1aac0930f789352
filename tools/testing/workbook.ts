import { strToU8, zipSync } from "fflate";

export const textCell = (at: string, value: string) =>
  `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
export const sheetRow = (number: number, ...cells: string[]) =>
  `<row r="${number}">${cells.join("")}</row>`;

/** An xlsx file whose sheets, named S0, S1 and so on, hold the given rows. */
export function workbook(...sheets: string[]): Buffer {
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const each = (write: (n: number) => string) => sheets.map((_, n) => write(n)).join("");
  const parts: Record<string, string> = {
    "xl/workbook.xml": `<workbook xmlns:r="${type}"><sheets>${each((n) => `<sheet name="S${n}" r:id="r${n}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="s" Type="${type}/styles" Target="styles.xml"/>${each((n) => `<Relationship Id="r${n}" Type="${type}/worksheet" Target="worksheets/sheet${n}.xml"/>`)}</Relationships>`,
    "xl/styles.xml": `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
  };
  sheets.forEach((rows, n) => {
    parts[`xl/worksheets/sheet${n}.xml`] = `<worksheet><sheetData>${rows}</sheetData></worksheet>`;
  });
  const entries = Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}
