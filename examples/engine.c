/* The perfect player on the bare protocol, for the default rules and a pot of 512 or a multiple.
 *   cc -O2 -o engine examples/engine.c && bidcheck audit --cmd ./engine
 * It finds fields by their names, which is enough for the lines that bidcheck writes.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PURSES = 16385 };
typedef struct { int known, cost, bid, helps, hurts; } Plan;

static const int LINES[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6},
                                {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};
static Plan plans[2][19683];
static int pot;

static char other(char seat) { return seat == 'X' ? 'O' : 'X'; }

/* What the seat's line costs, the bid, the square that helps it, and the one that hurts it. */
static Plan plan(char *board, char seat) {
  int code = 0, low = pot + 1, high = -1;
  for (int at = 0; at < 9; at++) code = 3 * code + (board[at] == 'X') + 2 * (board[at] == 'O');
  Plan *found = &plans[seat == 'O'][code];
  if (found->known) return *found;
  *found = (Plan){.known = 1, .cost = pot};

  for (int line = 0; line < 8; line++) {
    char mark = board[LINES[line][0]];
    if (mark != '.' && mark == board[LINES[line][1]] && mark == board[LINES[line][2]]) {
      if (mark == seat) found->cost = 0;
      return *found;
    }
  }
  for (int at = 0; at < 9; at++) {
    if (board[at] != '.') continue;
    board[at] = seat;
    int own = plan(board, seat).cost;
    board[at] = other(seat);
    int theirs = plan(board, seat).cost;
    board[at] = '.';
    if (own < low) low = own, found->helps = at;
    if (theirs > high) high = theirs, found->hurts = at;
  }
  if (high >= 0) found->cost = (low + high) / 2, found->bid = (high - low) / 2;
  return *found;
}

/* The text after "name": in a request. */
static char *field(char *request, const char *name) {
  char key[16];
  snprintf(key, sizeof key, "\"%s\":", name);
  return strstr(request, key) + strlen(key);
}

static void play(char *request) {
  static int bids[MOST_PURSES], squares[MOST_PURSES];
  char *board = field(request, "board") + 1, seat = field(request, "seat")[1];
  Plan attack = plan(board, seat), threat = plan(board, other(seat));
  int count = 0;
  for (char *next = field(request, "mine"); *next != ']'; count++) {
    int mine = (int)strtol(next + 1, &next, 10);
    int can_win = mine > attack.cost || (seat == 'O' && mine == attack.cost && mine < pot);
    bids[count] = can_win ? attack.bid : threat.bid < mine ? threat.bid : mine;
    squares[count] = can_win ? attack.helps : threat.hurts;
  }
  printf("{\"id\":%ld,\"bids\":[", atol(field(request, "id")));
  for (int at = 0; at < count; at++) printf(at ? ",%d" : "%d", bids[at]);
  printf("],\"squares\":[");
  for (int at = 0; at < count; at++) printf(at ? ",%d" : "%d", squares[at]);
  puts("]}");
}

int main(void) {
  char *request = NULL;
  size_t size = 0;
  while (getline(&request, &size, stdin) > 0) {
    if (field(request, "op")[1] == 'h') {
      pot = atoi(field(request, "pot"));
      puts("{\"protocol\":1,\"name\":\"the perfect player in C\",\"ops\":[\"play\"]}");
    } else {
      play(request);
    }
    fflush(stdout); /* or the reply waits in a buffer while bidcheck waits for it */
  }
  free(request);
  return 0;
}
