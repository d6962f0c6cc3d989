"""The reference engine on the bare protocol, with a habit: `bare_engine.py HABIT`.

Most habits show on the boards with one mark, when the later boards have been answered.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "shelf"))
import reference

HABIT = sys.argv[1]


def send(message):
    text = message if isinstance(message, str) else json.dumps(message)
    if HABIT == "windows":
        text = f"\ufeff{text}\r"
    sys.stdout.buffer.write(text.encode() + b"\n")
    if HABIT != "no_flush":
        sys.stdout.buffer.flush()


def misbehave(reply):
    print("last words", file=sys.stderr, flush=True)
    match HABIT:
        case "exit":
            sys.exit(7)
        case "exit_once" if not Path("exited").exists():
            Path("exited").touch()
            sys.exit(7)
        case "hang":
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            Path(f"{child.pid}.pid").touch()
            time.sleep(600)
        case "endless_line":
            while True:
                os.write(1, b"{" * 65536)
        case "endless_chatter":
            while True:
                send("thinking")
        case "wrong_id":
            return reply | {"id": reply["id"] + 1}
        case "wrong_count":
            return reply | {"bids": reply["bids"][1:]}
        case "no_squares":
            return reply | {"squares": 4}
        case "broken_json":
            return json.dumps(reply)[:-3]
        case "nan":
            return reply | {"bids": [float("nan")] * len(reply["bids"])}
    return reply


Path(f"{os.getpid()}.pid").touch()
time.sleep(15 if HABIT == "slow_start" and len(list(Path().glob("*.pid"))) == 1 else 0)
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "hello":
        reference.setup(request["rules"])
        send({"protocol": 2 if HABIT == "wrong_version" else 1, "name": "bare", "ops": ["play"]})
        continue
    board, seat, purses = request["board"], request["seat"], request["mine"]
    bids, squares = zip(*(reference.play(board, seat, mine, 0) for mine in purses), strict=True)
    reply = {"id": request["id"], "bids": list(bids), "squares": squares}
    if HABIT in ("exit", "hang") and board == "XX." and seat == "X":
        reply["bids"][-1] = -1  # something to find before the end
    if HABIT == "chatty":
        send("asked about " + board)
        sys.stderr.write("x" * 200_000)
    if HABIT == "batch_error" and 5 in purses and board == "X..":
        reply = {"id": request["id"], "error": f"cannot do {purses}"}
    send(misbehave(reply) if board.count(".") == len(board) - 1 else reply)
