/* A starter engine: legal, but easy to beat. Fill in `play`; the rest speaks the protocol.
 *   cc -O2 -o engine engine.c && bidcheck audit --cmd ./engine
 */
#define _POSIX_C_SOURCE 200809L
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// If your game has other rules, say so here, as JSON: {"pot": 200, "ties": "rebid"}
static const char RULES[] = "{}";

typedef struct { int bid, square; } Decision;

/* Returns a bid from 0 to `mine`, and the square to take if it wins.
 * `board` is like "X...O....", row by row, and squares count from 0. `seat` is 'X' or 'O'.
 * The purses are as before the auction. `token` is true if the seat holds a tie token.
 * Draw random numbers from rand(). bidcheck seeds it, so that a run can be repeated.
 * Print to stderr, since standard output belongs to the protocol.
 */
static Decision play(const char *board, char seat, int mine, int theirs, bool token) {
  (void)seat, (void)theirs, (void)token;
  return (Decision){(mine + 3) / 4, (int)(strchr(board, '.') - board)};
}

// If the engine remembers the game so far, set this to true. Only then are these two called.
static const bool STATEFUL = false;

static void new_game(char seat, int mine, int theirs) {
  (void)seat, (void)mine, (void)theirs;
}

/* After each auction. For a tie that is bid again, `winner` is '.' and `square` is -1. */
static void on_auction(int x_bid, int o_bid, char winner, int square) {
  (void)x_bid, (void)o_bid, (void)winner, (void)square;
}

// ---- The protocol. It finds fields by name, which is enough for the lines that bidcheck writes.

/* The text after "name": in a request. Empty if there is no such field. */
static char *field(char *request, const char *name) {
  char key[16];
  snprintf(key, sizeof key, "\"%s\":", name);
  char *found = strstr(request, key);
  return found ? found + strlen(key) : "";
}

static int number(char *request, const char *name) { return atoi(field(request, name)); }

static bool is_op(char *request, const char *quoted) {
  return strncmp(field(request, "op"), quoted, strlen(quoted)) == 0;
}

static void answer(char *request) {
  char board[64] = "", seat = field(request, "seat")[1];
  sscanf(field(request, "board"), "\"%63[^\"]", board);
  bool token = field(request, "token")[0] == 't';
  Decision *made = malloc(strlen(request) * sizeof *made);
  int count = 0;
  for (char *mine = field(request, "mine"), *theirs = field(request, "theirs"); *mine != ']';) {
    int own = (int)strtol(mine + 1, &mine, 10), other = (int)strtol(theirs + 1, &theirs, 10);
    made[count++] = play(board, seat, own, other, token);
  }
  printf("{\"id\":%ld,\"bids\":[", atol(field(request, "id")));
  for (int at = 0; at < count; at++) printf(at ? ",%d" : "%d", made[at].bid);
  printf("],\"squares\":[");
  for (int at = 0; at < count; at++) printf(at ? ",%d" : "%d", made[at].square);
  puts("]}");
  free(made);
}

int main(void) {
  char *request = NULL;
  size_t size = 0;
  while (getline(&request, &size, stdin) > 0) {
    if (*field(request, "seed")) srand((unsigned)number(request, "seed"));
    if (is_op(request, "\"hello\"")) {
      printf("{\"protocol\":1,\"stateful\":%s,\"rules\":%s}\n", STATEFUL ? "true" : "false", RULES);
    } else if (is_op(request, "\"new_game\"")) {
      new_game(field(request, "seat")[1], number(request, "mine"), number(request, "theirs"));
      printf("{\"id\":%d}\n", number(request, "id"));
    } else if (is_op(request, "\"on_auction\"")) {
      bool won = *field(request, "winner") == '"';
      on_auction(number(request, "x_bid"), number(request, "o_bid"),
                 won ? field(request, "winner")[1] : '.', won ? number(request, "square") : -1);
      printf("{\"id\":%d}\n", number(request, "id"));
    } else {
      answer(request);
    }
    fflush(stdout); /* or the response waits in a buffer while bidcheck waits for it */
  }
  free(request);
  return 0;
}
