"""Jobs on Office files, graded on the delivered file."""
