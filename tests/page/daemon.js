// A daemon on a simulated robot.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const BINARY = resolve(process.env.CUBEBOT ?? "target/debug/cubebot");
const SOLVER = "[solver]\nmemory_mb = 8\ntime_ms = 0\nthreads = 1\n";
/** Robots with the same steps share their tables. */
const CACHE = resolve(process.env.CACHE_DIRECTORY ?? "target/tables");

export class Daemon {
  folder = mkdtempSync(join(tmpdir(), "cubebot-page-"));
  #options = {
    cwd: this.folder,
    env: { ...process.env, STATE_DIRECTORY: this.folder, CACHE_DIRECTORY: CACHE, TMPDIR: this.folder },
  };
  #demo = ["demo", "--json", "--config", "robot.toml", "--seed", "1"];
  #settings = {};

  /** After an end, it comes back at the same address, and with the same settings unless it is given others. */
  async start(settings = this.#settings) {
    this.#settings = settings;
    const { flags = [], speed = 50, config = "" } = settings;
    writeFileSync(join(this.folder, "robot.toml"), `${config}\n${SOLVER}`);
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const serve = [...this.#demo, "--serve", "--listen", listen, "--speed", String(speed), ...flags];
    this.process = spawn(BINARY, serve, { ...this.#options, stdio: ["ignore", "pipe", "ignore"] });
    const ended = once(this.process, "exit").then(() => ['{"url": "the daemon has ended"}']);
    const [line] = await Promise.race([once(createInterface(this.process.stdout), "line"), ended]);
    this.url = new URL("/", JSON.parse(line).url).href;
  }

  async end() {
    if (this.process.exitCode === null && this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  async remove() {
    await this.end();
    rmSync(this.folder, { recursive: true });
  }

  /** Runs another command in a folder of its own, and gives its answer and that folder. */
  aside(args) {
    const folder = mkdtempSync(join(this.folder, "other-"));
    const options = { ...this.#options, env: { ...this.#options.env, STATE_DIRECTORY: folder }, stdio: "pipe" };
    return { folder, record: JSON.parse(execFileSync(BINARY, [...this.#demo, "--speed", "100", ...args], options)) };
  }
}
