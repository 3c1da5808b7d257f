"""What the word and slides apps share. It is no app itself."""
