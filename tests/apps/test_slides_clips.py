"""Sounds and videos: built, looked at, placed in a deck and checked."""

import io
import json
import shutil
import subprocess
import wave

import pytest
from PIL import Image

from deskwork.authoring import AuthoringError, Deliverable, build
from deskwork.tasks.solver import Solver
from deskwork.world import ToolError
from tests.apps.open_file import OpenFile
from tests.grading.office.trial import fails, holds

RED, BLUE = (
    build.Sketch([build.Shape(text, (0, 0, 960, 540), kind="rectangle", fill=fill)])
    for text, fill in (("Стоп", "FF0000"), ("Go", "0000FF"))
)
CLIPS = {"a.avi": build.Video([(RED, 2), (BLUE, 9)]), "a.wav": build.Sound(2.5), "b.wav": build.Sound(2.5, 1)}
DECK = Deliverable("deck.pptx")
PLAYED = (
    '<p:seq><p:cTn id="7" nodeType="mainSeq"><p:childTnLst><p:par><p:cTn id="8" presetClass="mediacall" '
    'nodeType="{}"><p:childTnLst><p:cmd type="call" cmd="playFrom(0.0)"><p:cBhvr>'
    '<p:tgtEl><p:spTgt spid="{}"/></p:tgtEl></p:cBhvr></p:cmd></p:childTnLst></p:cTn></p:par>'
    "</p:childTnLst></p:cTn></p:seq><p:audio"
)


@pytest.fixture
def deck(office):
    for name, clip in CLIPS.items():
        office.workspace.write(name, clip.render())
    return OpenFile(office, "slides", "deck.pptx", build.Deck([build.Slide("One"), build.Slide("Two")]))


def test_a_clip_is_the_same_every_time():
    assert [clip.render() for clip in CLIPS.values()] == [clip.render() for clip in CLIPS.values()]
    with wave.open(io.BytesIO(CLIPS["a.wav"].render())) as sound:
        assert sound.getnframes() / sound.getframerate() == 2.5


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffprobe")
@pytest.mark.parametrize(("name", "codec", "seconds"), [("a.avi", "mjpeg", 11), ("a.wav", "pcm_u8", 2.5)])
def test_another_program_decodes_it(tmp_path, name, codec, seconds):
    (tmp_path / name).write_bytes(CLIPS[name].render())
    command = ["ffprobe", "-v", "warning", "-count_frames", "-show_streams", "-of", "json", tmp_path / name]
    done = subprocess.run(command, check=True, capture_output=True, timeout=60)
    (stream,) = json.loads(done.stdout)["streams"]
    assert (stream["codec_name"], float(stream["duration"]), done.stderr) == (codec, seconds, b"")


def test_text_that_does_not_fit_a_sketch_is_refused():
    with pytest.raises(AuthoringError, match="does not fit"):
        build.Sketch([build.Shape("A long label " * 9, (0, 0, 100, 30))]).render()


def test_frames_are_shown_at_the_times_asked(deck, office):
    shown = office.result(deck.person, "files_view_video", path="a.avi", seconds=[1.9, 2, 11])
    corners = [Image.open(io.BytesIO(picture.data)).getpixel((50, 50)) for picture in shown.pictures]
    assert [red > blue for red, _, blue in corners] == [True, False, False]
    assert "lasts 11 seconds" in shown.data
    assert office.call(deck.person, "files_read", path="a.wav") == "a.wav lasts 2.5 seconds."


def test_what_cannot_be_shown_is_refused(deck, office):
    video = CLIPS["a.avi"].render()
    office.workspace.write("cut.avi", video[:100])
    office.workspace.write("other.avi", video.replace(b"\xff\xd8", b"\0\0"))
    for path, seconds, reason in [
        ("a.avi", [12], "nothing at 12"),
        ("a.avi", [0] * 9, "at most 8"),
        ("a.wav", [0], "is a sound"),
        ("deck.pptx", [], "not an AVI"),
        ("cut.avi", [], "damaged"),
        ("other.avi", [], "not Motion JPEG"),
    ]:
        with pytest.raises(ToolError, match=reason):
            office.call(deck.person, "files_view_video", path=path, seconds=seconds)


def test_a_solution_sees_only_the_frames_that_it_asks_for(deck, office):
    def call(tool, arguments):
        return office.call(deck.person, tool, **arguments)

    agent = Solver(call, None, "", office.ctx.today, None, {"a.avi": CLIPS["a.avi"].legible})
    assert agent.look("files_view_video", path="a.avi", seconds=[5]) == BLUE.legible
    assert [scene["shapes"][0]["text"] for scene in agent.watch("a.avi", every=1)] == ["Стоп", "Go"]


def test_clips_are_embedded(deck):
    deck.call("add_clips", clips=[{"slide": 1, "file": "a.wav", "autoplay": True}])
    deck.call("add_clips", clips=[{"slide": 2, "file": "a.avi", "alt": "Lights"}])
    sound, video = (DECK.slides(title).select(kind="media") for title in ("One", "Two"))
    holds(sound.embeds("a.wav"), deck.data, CLIPS)
    assert "another file" in fails(sound.embeds("b.wav"), deck.data, CLIPS)
    holds(sound.has(role="audio", autoplay=True), deck.data)
    holds(video.embeds("a.avi"), deck.data, CLIPS)
    holds(video.has(role="video", autoplay=False, alt="Lights"), deck.data)
    fails(DECK.has_flaws(), deck.data)
    deck.refuses("name ends in", "add_clips", clips=[{"slide": 1, "file": "deck.pptx"}])


@pytest.mark.parametrize(("trigger", "autoplay"), [("afterEffect", True), ("clickEffect", False)])
def test_a_clip_may_be_started_by_an_animation(deck, trigger, autoplay):
    deck.call("add_clips", clips=[{"slide": 1, "file": "a.wav"}])
    deck.patch("ppt/slides/slide1.xml", "<p:audio", PLAYED.format(trigger, deck.all("media")[0].props["id"]))
    holds(DECK.select(kind="media").has(autoplay=autoplay), deck.data)


def test_the_show_is_set_up(deck):
    holds(DECK.has(loop=False, ignores_timings=False), deck.data)
    timed = {"slides": "2", "effect": "push", "advance_after": 7.5, "on_click": False}
    deck.call("set_show", transitions=[{"slides": "all", "effect": "fade"}, timed], loop=True)
    holds(DECK.slides("One").has_transition(effect="fade", on_click=True, advance_after=None), deck.data)
    holds(DECK.slides("Two").has_transition(effect="push", on_click=False, advance_after=7.5), deck.data)
    holds(DECK.has(loop=True), deck.data)
    assert deck.changes("set_show", loop=False)[0][-1] == "loop"
    deck.refuses("Pass", "set_show")


def test_an_arrow_is_checked_for_its_line():
    shapes = [build.Shape(text, (300 * n, 200, 100, 60), kind="cylinder") for n, text in enumerate("ABC")]
    lines = [build.Connector(0, 1, dashed=True), build.Connector(1, 2, both_ways=True)]
    file = build.Deck([build.Slide("Flow", shapes=shapes, connectors=lines)])
    a, b, c = (DECK.select(exactly=text) for text in "ABC")
    holds(a.points_to(b, line_dash=True), file)
    holds(b.is_joined_to(c, start_arrow=True, end_arrow=True), file)
    assert "line dash" in fails(b.is_joined_to(c, line_dash=True), file)
