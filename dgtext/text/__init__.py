"""Text to tokens: sentences, cleaning, stop words, n-grams."""
