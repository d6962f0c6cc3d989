// The perfect player, for the default rules and any pot that is a multiple of 512.
//   bidcheck audit examples/engine.js

const LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
const OTHER = { X: "O", O: "X" };
const plans = { X: new Map(), O: new Map() };
let pot = 512;

function setup(rules) {
  pot = rules.pot;
}

// What the seat's line costs, the bid, the square that helps it, and the one that hurts it.
function plan(board, seat) {
  let known = plans[seat].get(board);
  if (!known) plans[seat].set(board, (known = workOut(board, seat)));
  return known;
}

function workOut(board, seat) {
  const line = LINES.find(([a, b, c]) => board[a] !== "." && board[a] === board[b] && board[a] === board[c]);
  const free = [...board].flatMap((mark, square) => (mark === "." ? [square] : []));
  if (line || free.length === 0) return { cost: line && board[line[0]] === seat ? 0 : pot };

  const costs = (mark) => free.map((at) => plan(board.slice(0, at) + mark + board.slice(at + 1), seat).cost);
  const [own, other] = [costs(seat), costs(OTHER[seat])];
  const [low, high] = [Math.min(...own), Math.max(...other)];
  return {
    cost: Math.floor((low + high) / 2),
    bid: Math.floor((high - low) / 2),
    helps: free[own.indexOf(low)],
    hurts: free[other.indexOf(high)],
  };
}

function play(board, seat, mine, theirs) {
  const { cost, bid, helps } = plan(board, seat);
  // O wins ties, so its price is enough. But a price of the whole pot means that no line is left.
  if (mine > cost || (seat === "O" && mine >= cost && cost < pot)) return [bid, helps];
  const threat = plan(board, OTHER[seat]);
  return [Math.min(threat.bid, mine), threat.hurts];
}

module.exports = { setup, play };
