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
 * Print to stderr, since standard output belongs to the protocol.
 */
static Decision play(const char *board, char seat, int mine, int theirs, bool token) {
  (void)seat, (void)theirs, (void)token;
  return (Decision){(mine + 3) / 4, (int)(strchr(board, '.') - board)};
}

// ---- The protocol. It finds fields by name, which is enough for the lines that bidcheck writes.

/* The text after "name": in a request. Empty if there is no such field. */
static char *field(char *request, const char *name) {
  char key[16];
  snprintf(key, sizeof key, "\"%s\":", name);
  char *found = strstr(request, key);
  return found ? found + strlen(key) : "";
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
    if (strncmp(field(request, "op"), "\"hello\"", 7) == 0) {
      printf("{\"protocol\":1,\"rules\":%s}\n", RULES);
    } else {
      answer(request);
    }
    fflush(stdout); /* or the response waits in a buffer while bidcheck waits for it */
  }
  free(request);
  return 0;
}
