"""What ``train_recall.py`` needs: generated dialogues, and the means to look things up in them."""
