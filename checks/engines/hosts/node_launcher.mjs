// Runs node_host.mjs with the protocol's streams as 3 and 4, since Node cannot move its own.
// The engine then reads nothing, and whatever it prints goes to standard error.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const host = fileURLToPath(new URL("node_host.mjs", import.meta.url));
const stdio = ["ignore", 2, 2, 0, 1];
const { error, signal, status } = spawnSync(process.execPath, [host, process.argv[2]], { stdio });
if (error) throw error;
if (signal) process.kill(process.pid, signal);
process.exit(status ?? 1);
