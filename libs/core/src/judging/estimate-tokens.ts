const charsPerToken = 4;
const tokensPerImage = 1500;

/** A rough count from lengths alone. */
export function estimateTokens(text: string, images = 0): number {
  return Math.ceil(text.length / charsPerToken) + images * tokensPerImage;
}
