// What the server offers, and what the page calls each thing. One with no label here goes by its name.

import { languageName } from "./wording.js";

/** As `/v1/choices` gives them. Empty until the tab has signed in. */
export const choices = {};

const LABELS = {
  auto: "Automatic",
  written: "Written by a model",
  paragraph: "Prose",
  bullets: "Bullets",
  hybrid: "Pick, then rewrite",
  abstractive: "Rewrite it all",
  textrank: "TextRank",
  tfidf: "TF-IDF",
  "corpus-tfidf": "Corpus TF-IDF",
  frequency: "Word frequency",
  luhn: "Luhn",
  lsa: "LSA",
  lda: "LDA",
  "naive-bayes": "Naive Bayes",
  lead: "First sentences",
  ocr: "OCR, for scans",
  whisper: "Whisper",
  vosk: "Vosk",
};

export const labelOf = (value) =>
  LABELS[value] ?? (choices.languages?.includes(value) ? languageName(value) : value);
