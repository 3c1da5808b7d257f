from deskwork.world import App

app = App("web", "")
