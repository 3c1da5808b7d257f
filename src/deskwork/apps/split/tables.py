from deskwork.world import App

app = App("split", "")
