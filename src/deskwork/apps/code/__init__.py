"""Running code in the sandbox."""

from deskwork.world import App, Context

python = App("python", "Run Python in a sandbox.", local=True)
shell = App("shell", "Run shell commands in a sandbox.", local=True)


@python.tool(writes=True, slow=True, name="run")
def run_python(ctx: Context, code: str) -> str:
    """Run Python in the workspace folder and get what it printed. Variables last from call to call.

    openpyxl, python-docx, python-pptx, pypdf, reportlab and pillow are installed; there is no network.
    Every other tool is a function: mail_search is `apis.mail.search(query=...)`. It returns the same data
    or raises ToolError.
    """
    return ctx.computer.run_python(code)


@shell.tool(writes=True, slow=True, name="run")
def run_shell(ctx: Context, command: str) -> str:
    """Run a shell command in the workspace folder and get its output. There is no network."""
    return ctx.computer.run_shell(command)
