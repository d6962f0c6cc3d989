// A starter engine: legal, but easy to beat. Fill in `play`; the rest speaks the protocol.
//   rustc -O engine.rs && bidcheck audit --cmd ./engine
use std::io::{self, BufRead};

// If your game has other rules, say so here, as JSON: {"pot": 200, "ties": "rebid"}
const RULES: &str = "{}";

// If the engine remembers the game so far, set this to true. Only then are `new_game` and
// `on_auction` called.
const STATEFUL: bool = false;

/// Add a field for whatever the engine remembers.
#[derive(Default)]
struct Engine {
    seed: u64,
}

#[allow(unused_variables, dead_code)]
impl Engine {
    /// Returns a bid from 0 to `mine`, and the square to take if it wins.
    /// `board` is like "X...O....", row by row, and squares count from 0. `seat` is 'X' or 'O'.
    /// The purses are as before the auction. `token` is true if the seat holds a tie token.
    /// Print with `eprintln!`, since standard output belongs to the protocol.
    fn play(&mut self, board: &str, seat: char, mine: i64, theirs: i64, token: bool) -> (i64, usize) {
        ((mine + 3) / 4, board.find('.').unwrap())
    }

    fn new_game(&mut self, seat: char, mine: i64, theirs: i64) {}

    /// After each auction. `won` has the winner and its square, unless a tie is bid again.
    fn on_auction(&mut self, x_bid: i64, o_bid: i64, won: Option<(char, usize)>) {}

    /// A random number from 0 to `most`. bidcheck sets the seed, so that a run can be repeated.
    fn random(&mut self, most: i64) -> i64 {
        // A linear congruential generator, with the constants of Knuth's MMIX.
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) as i64 % (most + 1)
    }
}

// ---- The protocol. It finds fields by name, which is enough for the lines that bidcheck writes.

/// A field's value, without its quotes or brackets. Empty if there is no such field.
fn field<'a>(request: &'a str, name: &str) -> &'a str {
    let rest = request.split_once(&format!("\"{}\":", name)).map_or("", |parts| parts.1);
    let value = match rest.chars().next() {
        Some('"') => rest[1..].split('"').next(),
        Some('[') => rest[1..].split(']').next(),
        _ => rest.split(|next| next == ',' || next == '}').next(),
    };
    value.unwrap_or("")
}

fn respond(engine: &mut Engine, request: &str) -> String {
    let number = |name| field(request, name).parse::<i64>().unwrap();
    let letter = |name| field(request, name).chars().next().unwrap();
    let mut answers = String::new();
    engine.seed = field(request, "seed").parse().unwrap_or(engine.seed);
    match field(request, "op") {
        "hello" => return format!("\"protocol\":1,\"stateful\":{},\"rules\":{}", STATEFUL, RULES),
        "new_game" => engine.new_game(letter("seat"), number("mine"), number("theirs")),
        "on_auction" => {
            let won = field(request, "square").parse().ok().map(|at| (letter("winner"), at));
            engine.on_auction(number("x_bid"), number("o_bid"), won)
        }
        _ => {
            let (board, token) = (field(request, "board"), field(request, "token") == "true");
            let purses = |name| field(request, name).split(',').map(|coins| coins.parse().unwrap());
            let (bids, squares): (Vec<i64>, Vec<usize>) = purses("mine")
                .zip(purses("theirs"))
                .map(|(mine, theirs)| engine.play(board, letter("seat"), mine, theirs, token))
                .unzip();
            answers = format!(",\"bids\":{:?},\"squares\":{:?}", bids, squares);
        }
    }
    format!("\"id\":{}{}", field(request, "id"), answers)
}

fn main() {
    let mut engine = Engine::default();
    for line in io::stdin().lock().lines() {
        println!("{{{}}}", respond(&mut engine, &line.unwrap())); // println! flushes each line
    }
}
