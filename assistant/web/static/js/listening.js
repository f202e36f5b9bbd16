// Sending the table's sound to the server. It goes on from screen to screen, and holds sound back while offline.

import { Offline, storyRoutes } from "./api.js";
import { attempt, report, toast } from "./dialogs.js";
import { button, icon } from "./dom.js";
import { openMicrophone } from "./microphone.js";

const EVERY_MS = 400;
const MOST_BLOCKS = 300; // in one request: half a minute
const WAS_ON = "listening to";

class Listener {
  level = 0;
  changed = () => {};
  #close = null;
  #held = [];
  #sent = Promise.resolve();

  get on() {
    return Boolean(this.#close);
  }

  async start(story) {
    await this.pause();
    const api = storyRoutes(story);
    const held = (this.#held = []);
    const close = await openMicrophone((samples) => {
      held.push(samples);
      this.level = samples.reduce((loudest, sample) => Math.max(loudest, Math.abs(sample)), 0) / 32768;
    }, () => {
      report(new Error("The microphone was unplugged, so listening is paused."));
      this.#stop();
    });
    try {
      const place = await api.post("/listening");
      this.#close = close;
      this.story = story;
      this.#sent = this.#send(api, place);
    } catch (error) {
      await close();
      throw error;
    }
    sessionStorage.setItem(WAS_ON, story);
    this.changed();
  }

  /** Now or never: the microphone must not come on by itself later, or in a window that this one opened. */
  carryOnAfterReload() {
    const story = sessionStorage.getItem(WAS_ON);
    sessionStorage.removeItem(WAS_ON);
    if (story && performance.getEntriesByType("navigation")[0]?.type === "reload") this.start(story).catch(report);
  }

  /** Resolves once the server has all the sound. */
  async pause() {
    await this.#stop();
    await this.#sent;
  }

  async #stop() {
    const close = this.#close;
    if (!close) return;
    sessionStorage.removeItem(WAS_ON);
    await close().catch(() => {});
    this.#close = null;
    this.changed();
  }

  async #send(api, { take, at }) {
    for (let last = false; !last; ) {
      if (this.#held.length < MOST_BLOCKS) await new Promise((done) => setTimeout(done, EVERY_MS));
      const blocks = this.#held.slice(0, MOST_BLOCKS);
      const [sound, pausing] = [new Blob(blocks), !this.on && blocks.length === this.#held.length];
      try {
        await api.post("/listening/sound", sound, { take, at, pausing });
        this.#held.splice(0, blocks.length);
        at += sound.size;
        last = pausing;
      } catch (error) {
        if (error instanceof Offline) {
          await new Promise((done) => setTimeout(done, 1000));
          continue;
        }
        report(error);
        this.#held = [];
        return this.#stop();
      }
    }
  }

  get holdsSound() {
    return this.#held.length > 20;
  }
}

export const listener = new Listener();

export const markButton = (table) => button("plain", [icon("pin"), "Mark that"], attempt(async () => {
  await table.api.post("/listening/mark");
  toast("Marked. The recap will tell what was just said.");
}));

addEventListener("beforeunload", (event) => listener.holdsSound && event.preventDefault());
