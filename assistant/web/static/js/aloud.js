// Reading outcomes aloud, in a voice that is on this machine: a browser's other voices send the text away.

const keyOf = (table) => `aloud ${table.players}`;

function voice() {
  const own = (window.speechSynthesis?.getVoices() ?? []).filter((each) => each.localService);
  const english = own.filter((each) => each.lang.startsWith("en"));
  return english.find((each) => each.default) ?? english[0] ?? own[0];
}
voice(); // Asking once makes the browser load its list.

export function reader(table) {
  const told = () => table.story.script.filter((row) => row.line && (row.type !== "description" || (row.seat === "director" && !table.story.directed)));
  const heard = new Map(told().map((row) => [row.line, row.text]));
  let newest = Math.max(0, ...heard.keys());
  let streamed = [];
  const say = (text) => {
    if (text.trim() && reader.isOn(table) && voice()) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice: voice() }));
  };
  return {
    update() {
      for (const { line, text } of told()) {
        if (heard.get(line) === text) continue;
        // An outcome's sentences may have been read as they came.
        if (line > newest || heard.has(line)) say(streamed.reduce((left, sentence) => left.replace(sentence, ""), text));
        heard.set(line, text);
        newest = Math.max(newest, line);
      }
      for (const sentence of table.now.streaming.filter((each) => !streamed.includes(each))) {
        say(sentence);
        streamed.push(sentence);
      }
      if (!table.busy) streamed = [];
    },
  };
}

reader.isOn = (table) => localStorage.getItem(keyOf(table)) === "true";

reader.toggle = (table) => {
  const wanted = !reader.isOn(table);
  if (wanted && !voice()) throw new Error("This browser has no voice on this machine. Install one in your system’s speech settings.");
  localStorage.setItem(keyOf(table), wanted);
  window.speechSynthesis?.cancel();
};
