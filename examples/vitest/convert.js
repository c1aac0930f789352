// The code under test. Yours would call a model.
const metres = { km: 1000, m: 1, cm: 0.01 };

export async function convert(question) {
  const [, amount, from, to] = /([\d.]+) (km|cm|m) in (km|cm|m)\b/.exec(question) ?? [];
  return amount ? `That is ${(amount * metres[from]) / metres[to]} ${to}.` : "I cannot tell.";
}
