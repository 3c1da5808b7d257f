"""What the word, slides and excel apps share. It is no app itself."""
