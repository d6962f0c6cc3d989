// A starter engine: legal, but easy to beat. Fill in `play`; the rest speaks the protocol.
//   javac Engine.java && bidcheck audit --cmd "java Engine"
import java.io.*;
import java.util.*;

public class Engine {
  // If your game has other rules, say so here, as JSON: {"pot": 200, "ties": "rebid"}
  static final String RULES = "{}";

  /**
   * Returns a bid from 0 to `mine`, and the square to take if it wins.
   * `board` is like "X...O....", row by row, and squares count from 0. `seat` is 'X' or 'O'.
   * The purses are as before the auction. `token` is true if the seat holds a tie token.
   */
  static int[] play(String board, char seat, int mine, int theirs, boolean token) {
    return new int[] {(mine + 3) / 4, board.indexOf('.')};
  }

  // ---- The protocol. It finds fields by name, which is enough for the lines that bidcheck writes.

  public static void main(String[] arguments) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    PrintStream responses = System.out;
    System.setOut(System.err); // your own prints stay out of the protocol
    for (String request; (request = requests.readLine()) != null; ) {
      boolean greets = field(request, "op").equals("hello");
      responses.println(greets ? "{\"protocol\":1,\"rules\":" + RULES + "}" : answer(request));
      responses.flush();
    }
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
