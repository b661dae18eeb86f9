"""Sentences, words, stems, numbers and dates: the one reader of each."""
