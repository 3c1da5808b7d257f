"""The tools that run code. Their limits and their network are not those of a built-in task."""

from deskwork.world import Context, Tool


def python_run(ctx: Context, code: str) -> str:
    """Run Python in the workspace folder and get what it printed. Variables last from call to call.

    openpyxl, python-docx, python-pptx, pypdf, reportlab and pillow are installed. Every other tool is a
    function: app_verb is `apis.app.verb(name=value)`. It returns the same data or raises ToolError.
    """
    return ctx.computer.run_python(code)


def shell_run(ctx: Context, command: str) -> str:
    """Run a shell command in the workspace folder and get its output."""
    return ctx.computer.run_shell(command)


PYTHON = Tool("python_run", python_run, writes=True, slow=True)
SHELL = Tool("shell_run", shell_run, writes=True, slow=True)
