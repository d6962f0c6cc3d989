// TypeScript that a bundler builds: imports have no extension, and one is JSON. Bundle this file
// with the code that you ship, and audit the bundle:
//   esbuild examples/bundled/adapter.ts --bundle --platform=node --outfile=build/bundle.cjs
//   bidcheck audit build/bundle.cjs
import { chooseMove } from "./bot";

export function play(board: string, seat: string, mine: number, theirs: number): [number, number] {
  const { bid, cell } = chooseMove({ cells: [...board], coins: mine, rivalCoins: theirs });
  return [bid, cell];
}
