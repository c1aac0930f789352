/** The numbers below `size` in a random order, the same for the same seed (Fisher and Yates). */
export function shuffled(size: number, seed: number): Int32Array {
  let state = seed;
  // A Weyl sequence through MurmurHash3's finaliser, so that near seeds give unrelated orders.
  function random(): number {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }
  const order = new Int32Array(size);
  for (let next = 0; next < size; next++) {
    const place = Math.floor(random() * (next + 1));
    order[next] = order[place] ?? 0;
    order[place] = next;
  }
  return order;
}
