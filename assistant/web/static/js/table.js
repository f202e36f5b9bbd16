// One window's knowledge of a story, as the server last sent it.

import { storyRoutes, watch } from "./api.js";

const EVENTS_AT_FIRST = 400;

export const address = (name, screen = "") => `#/story/${encodeURIComponent(name)}/${screen}`;

export class Table {
  /** @type {import("./snapshot").Snapshot} */
  story = null;
  /** @type {import("./snapshot").Activity} */
  now = { busy: false, streaming: [], jobs: [] };
  models = null;
  offline = false;
  trouble = null;
  /** Whether a move from this window is on its way. */
  moving = false;
  #last = EVENTS_AT_FIRST;
  #watching;

  /** With no `name`, only the models are watched. */
  constructor(name, players, changed) {
    const seat = players ? "players" : "owner";
    this.name = name;
    this.players = players;
    this.seat = seat;
    this.changed = changed;
    this.api = storyRoutes(name, seat);
    this.#watch();
  }

  #watch() {
    this.#watching = watch({ story: this.name, seat: this.seat, last: this.#last }, (news, first) => {
      // The stamp's first word changes when the server opens the story again, as after a restore.
      const reopened = news.stamp && news.stamp.split(" ")[0] !== this.stamp?.split(" ")[0];
      Object.assign(this, news);
      if ((first || reopened) && news.story) this.api.post("/resume").catch(() => {});
      this.changed();
    });
  }

  close() {
    this.#watching.stop();
  }

  showEarlier() {
    this.close();
    this.#last *= 3;
    this.#watch();
  }

  get busy() {
    return this.moving || this.now.busy;
  }

  /** A move carries the version that the player was looking at, and is refused if the story has gone on. */
  async send(path, body = {}) {
    this.moving = true;
    this.changed();
    try {
      return await this.api.post(path, { version: this.story.version, ...body });
    } finally {
      await this.#watching.caughtUp();
      this.moving = false;
      this.changed();
    }
  }

  move({ seat, move, actor }, values, more = {}) {
    return this.send("/move", { seat, move, actor, values, ...more });
  }

  seatName(id) {
    return this.story.view.seats.find((seat) => seat.id === id)?.name ?? "";
  }

  characterName(id) {
    return this.story.view.characters.find((each) => each.id === id)?.name ?? "";
  }

  get severalPeople() {
    return this.story.view.seats.filter((seat) => !seat.assistant).length > 1;
  }
}
