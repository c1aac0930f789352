// The system under test: a few patterns, with two faults for the scorecard to find.
const email = process.argv[2];
const find = (pattern) => pattern.exec(email)?.[1] ?? null;

const invoice = {
  number: find(/\b(INV-\d+)/),
  customer: { name: find(/\b(?:to|for) ([A-Z]\w+(?: [A-Z]\w+)*)/) },
  total: Number.parseFloat(find(/[$€](\d[\d.,]*)/).replaceAll(",", "")),
  extractedAt: new Date().toISOString(),
};
console.log(JSON.stringify(invoice));
