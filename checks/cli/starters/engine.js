// A starter engine: legal, but easy to beat. `bidcheck audit engine.js` shows how.
// Replace the body of `play` with a call into the code that you ship.

// If your game has other rules, export them too, and bidcheck audits under them:
// const RULES = { pot: 200, ties: "alternate" };

// Returns a bid from 0 to `mine`, and the square to take if it wins.
// `board` is like "X...O....", row by row, and squares count from 0. `seat` is "X" or "O".
// `mine` and `theirs` are the two purses before the auction.
function play(board, seat, mine, theirs) {
  return [Math.ceil(mine / 4), board.indexOf(".")];
}

module.exports = { play };
