// Stands for the code that you ship.
import preferred from "./squares.json";

export interface View {
  cells: string[];
  coins: number;
  rivalCoins: number;
}

export function chooseMove({ cells, coins, rivalCoins }: View) {
  return { bid: Math.min(coins, Math.ceil(rivalCoins / 3)), cell: preferred.find((at) => cells[at] === ".")! };
}
