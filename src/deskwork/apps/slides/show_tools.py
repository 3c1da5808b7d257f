"""Tools for the slide show: audio, video and transitions."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.slides.arguments import NewClip, Transition
from deskwork.apps.slides.deck_tools import app, editing
from deskwork.world import Context, Line, ToolError


@app.tool(writes=True, slow=True)
def add_clips(
    ctx: Context, path: Line, clips: Annotated[Sequence[NewClip], Field(min_length=1, max_length=60)]
) -> str:
    """Embed sounds (WAV, MP3, M4A) and videos (MP4, or Motion JPEG in AVI) from workspace files, and get
    their ids. An AVI keeps its proportions within its box, and an MP4 is taken to be 16:9.
    """
    from deskwork.apps.slides.show import add_clip

    with editing(ctx, path) as file:
        return f"Added shapes {[add_clip(file, clip) for clip in clips]}."


@app.tool(writes=True, slow=True)
def set_show(
    ctx: Context,
    path: Line,
    transitions: Annotated[Sequence[Transition], Field(max_length=200)] = (),
    loop: bool | None = None,
) -> str:
    """Set how the slide show runs. A transition replaces the one that a slide had, with its timing.

    Args:
        loop: Start again after the last slide, until Esc is pressed.
    """
    from deskwork.apps.slides.show import set_loop, set_transition

    if not transitions and loop is None:
        raise ToolError("Pass `transitions` or `loop`.")
    with editing(ctx, path) as file:
        for transition in transitions:
            for slide in file.chosen(transition.slides):
                set_transition(slide, transition)
        if loop is not None:
            set_loop(file, loop=loop)
    return "Done."
