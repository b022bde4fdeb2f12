"""Prints the most common words of a text: python count_words.py poem.txt 2"""

import sys


def tally(words: list[str]) -> dict[str, int]:
    counts = {}
    for word in words:
        counts[word] = counts.get(word, 0) + 1
    return counts


path, top = sys.argv[1], int(sys.argv[2])
with open(path) as file:
    counts = tally(file.read().lower().split())
for word in sorted(counts, key=counts.get, reverse=True)[:top]:
    print(word, counts[word])
