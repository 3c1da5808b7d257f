"""Episodes over REST and MCP. Internal: its public face is `deskwork serve` and docs/serving.md."""
