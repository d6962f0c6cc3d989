// A starter engine: legal, but easy to beat. Fill in `play`; the rest speaks the protocol.
//   javac Engine.java && bidcheck audit --cmd "java Engine"
import java.io.*;
import java.util.*;

public class Engine {
  // If your game has other rules, say so here, as JSON: {"pot": 200, "ties": "rebid"}
  static final String RULES = "{}";

  // Draw all random numbers from this. bidcheck seeds it, so that a run can be repeated.
  static final Random RANDOM = new Random();

  /**
   * Returns a bid from 0 to `mine`, and the square to take if it wins.
   * `board` is like "X...O....", row by row, and squares count from 0. `seat` is 'X' or 'O'.
   * The purses are as before the auction. `token` is true if the seat holds a tie token.
   */
  static int[] play(String board, char seat, int mine, int theirs, boolean token) {
    return new int[] {(mine + 3) / 4, board.indexOf('.')};
  }

  // If the engine remembers the game so far, set this to true. Only then are these two called.
  static final boolean STATEFUL = false;

  static void newGame(char seat, int mine, int theirs) {}

  /** After each auction. For a tie that is bid again, `winner` is '.' and `square` is -1. */
  static void onAuction(int xBid, int oBid, char winner, int square) {}

  // ---- The protocol. It finds fields by name, which is enough for the lines that bidcheck writes.

  public static void main(String[] arguments) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    PrintStream responses = System.out;
    System.setOut(System.err); // your own prints stay out of the protocol
    for (String request; (request = requests.readLine()) != null; ) {
      if (!field(request, "seed").isEmpty()) RANDOM.setSeed(number(request, "seed"));
      responses.println(respond(request));
      responses.flush();
    }
  }

  static String respond(String request) {
    switch (field(request, "op")) {
      case "hello":
        return "{\"protocol\":1,\"stateful\":" + STATEFUL + ",\"rules\":" + RULES + "}";
      case "new_game":
        newGame(field(request, "seat").charAt(0), number(request, "mine"), number(request, "theirs"));
        break;
      case "on_auction":
        boolean won = !field(request, "winner").equals("null");
        onAuction(number(request, "x_bid"), number(request, "o_bid"),
            won ? field(request, "winner").charAt(0) : '.', won ? number(request, "square") : -1);
        break;
      default:
        return answer(request);
    }
    return "{\"id\":" + field(request, "id") + "}";
  }

  static String answer(String request) {
    String board = field(request, "board"), error = "";
    char seat = field(request, "seat").charAt(0);
    boolean token = field(request, "token").equals("true");
    String[] mine = field(request, "mine").split(","), theirs = field(request, "theirs").split(",");
    List<Integer> bids = new ArrayList<>(), squares = new ArrayList<>(), failed = new ArrayList<>();
    for (int at = 0; at < mine.length; at++) {
      int bid = 0, square = 0;
      try {
        int[] made = play(board, seat, Integer.parseInt(mine[at]), Integer.parseInt(theirs[at]), token);
        bid = made[0];
        square = made[1];
      } catch (RuntimeException thrown) {
        if (failed.isEmpty()) error = (thrown + " at " + Arrays.toString(thrown.getStackTrace()));
        failed.add(at);
      }
      bids.add(bid);
      squares.add(square);
    }
    String errors = ",\"failed\":" + failed + ",\"error\":\"" + error.replaceAll("[^ -~]|[\"\\\\]", "'") + "\"";
    return "{\"id\":" + field(request, "id") + ",\"bids\":" + bids + ",\"squares\":" + squares
        + (failed.isEmpty() ? "" : errors) + "}";
  }

  static int number(String request, String name) {
    return Integer.parseInt(field(request, name));
  }

  /** A field's value, without its quotes or brackets. Empty if there is no such field. */
  static String field(String request, String name) {
    int start = request.indexOf("\"" + name + "\":");
    if (start < 0) return "";
    start += name.length() + 3;
    char first = request.charAt(start);
    if (first == '"' || first == '[') {
      return request.substring(start + 1, request.indexOf(first == '[' ? ']' : '"', start + 1));
    }
    return request.substring(start).split("[,}]", 2)[0];
  }
}
