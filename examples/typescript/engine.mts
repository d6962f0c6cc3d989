// Compile it as you do for shipping, and audit what the compiler wrote:
//   tsc --outDir build --target es2022 examples/typescript/engine.mts
//   bidcheck audit build/engine.mjs

export function play(board: string, seat: "X" | "O", mine: number, theirs: number): [number, number] {
  return [Math.min(mine, Math.ceil(theirs / 3)), board.indexOf(".")];
}
