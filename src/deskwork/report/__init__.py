"""What `deskwork report` writes: a static site and a CSV file. Internal; see docs/reports.md."""
