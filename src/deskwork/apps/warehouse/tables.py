from deskwork.world import App

# It stores nothing: sources.py lists the other apps' tables that it shows.
app = App("warehouse", "Read-only SQL over the company's live business data.")
