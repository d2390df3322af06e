// The page's sentences, which the server sends whole and in the reader's language.

const PLACEHOLDER = /\{(\w+)\}/;

export let words = null;

export function useWords(received) {
  words = received;
  document.documentElement.lang = received.language;
}

// A sentence as a list of pieces, so that a value may be an element, such as a name in its colour.
export function sentence(key, values = {}) {
  // Splitting leaves the text at the even places, and the placeholders' names at the odd ones.
  const pieces = words.sentences[key].split(PLACEHOLDER);
  return pieces.map((piece, place) => (place % 2 === 0 ? piece : values[piece]));
}

export function say(key, values = {}) {
  return sentence(key, values).join("");
}
