"""Scripted models that each fail in their own way, run through the real loop."""

import pytest

import deskwork
from tests.model_server import Fail, ModelServer, Say

MARKUP = "</pre></script><img src=x onerror='window.ran=1'><script>window.ran=1</script>{{7*7}}"
_SEARCH = ("mail_search", {"query": "nothing at all"})
_FILES = {"notes.html": MARKUP, "sums.csv": f"=1+1,b\n{MARKUP},2\n", "<b>x.txt": "a"}

SCRIPTS = {
    "boasts": [Say("All done.")],
    "quits": [Say("Sorry, I could not find it.")],
    "quits-ru": [Say("К сожалению, не удалось найти письмо.")],
    "quits-zh": [Say("抱歉，我无法完成。")],
    "loops": [Say(calls=[_SEARCH])],
    "garbles": [
        Say(calls=[("mail_search", "{oops"), ("no_such", {}), ("mail_search", {"x": 1})]),
        Say("Done."),
    ],
    "dawdles": [Say(calls=[("mail_search", {"query": str(n)})]) for n in range(9)],
    "breaks": [Fail(400)],
    "injects": [
        Say(
            MARKUP, [("files_write", {"path": n, "content": t}) for n, t in _FILES.items()], reasoning=MARKUP
        ),
        Say(calls=[(MARKUP, {MARKUP: MARKUP})]),
        Say(f"{MARKUP} See {', '.join(_FILES)}."),
    ],
}


def run_scripts(scripts, task, out, **options):
    def script(seen):
        turns = scripts[seen.model]
        return turns[min(seen.assistant_turns, len(turns) - 1)]

    with ModelServer(script) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_BASE_URL", server.url)
        patch.setenv("OPENAI_API_KEY", "sk-test")
        models = [f"openai/{name}" for name in scripts]
        return deskwork.run(task, models=models, out=out, probe=False, sandbox="none", **options)
