// A starter engine: legal, but easy to beat. Fill in `play`; the rest speaks the protocol.
//   rustc -O engine.rs && bidcheck audit --cmd ./engine
use std::io::{self, BufRead};

// If your game has other rules, say so here, as JSON: {"pot": 200, "ties": "rebid"}
const RULES: &str = "{}";

/// Returns a bid from 0 to `mine`, and the square to take if it wins.
/// `board` is like "X...O....", row by row, and squares count from 0. `seat` is 'X' or 'O'.
/// The purses are as before the auction. `token` is true if the seat holds a tie token.
/// Print with `eprintln!`, since standard output belongs to the protocol.
#[allow(unused_variables)]
fn play(board: &str, seat: char, mine: i64, theirs: i64, token: bool) -> (i64, usize) {
    ((mine + 3) / 4, board.find('.').unwrap())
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

fn main() {
    for line in io::stdin().lock().lines() {
        let request = &line.unwrap();
        if field(request, "op") == "hello" {
            println!("{{\"protocol\":1,\"rules\":{}}}", RULES); // println! flushes each line
            continue;
        }
        let (board, token) = (field(request, "board"), field(request, "token") == "true");
        let seat = field(request, "seat").chars().next().unwrap();
        let purses = |name| field(request, name).split(',').map(|coins| coins.parse().unwrap());
        let (bids, squares): (Vec<i64>, Vec<usize>) = purses("mine")
            .zip(purses("theirs"))
            .map(|(mine, theirs)| play(board, seat, mine, theirs, token))
            .unzip();
        println!("{{\"id\":{},\"bids\":{:?},\"squares\":{:?}}}", field(request, "id"), bids, squares);
    }
}
