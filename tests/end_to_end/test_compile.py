"""`research compile`, and a whole job after it."""

from prompts.programs import SIGNATURES, Program, Prompt, Scores, program_file, signature_hash
from shoeleather.store.files import write_record
from tests.scripted import apt_pupil, chat_server, posts, step_of

MODEL = "openai/pupil"


def test_a_job_uses_what_was_compiled_and_says_so(research):
    programs = research.home / "data" / "programs"
    with chat_server(notes=apt_pupil(lambda: model)) as model:
        result = research.command("compile", "--tier", "general", "--model", MODEL, **model.variables)
        assert result.returncode == 0, result.stderr
        [row] = [line.split() for line in result.stdout.splitlines() if line.startswith("select ")]
        assert row[2:] == ["0.20", "1.00", "10", "compiled"]  # two examples have no answer to miss

        which = {"tier": "frontier", "model": MODEL, "step": "write"}
        how = {"signature": signature_hash(SIGNATURES["write"]), "optimizer": "bootstrap", "scores": Scores()}
        write_record(program_file(programs, **which), Program(**which, **how, decision="embedded", prompt=Prompt()))
        write_record(program_file(programs, "reasoner", MODEL, "plan"), Scores())

        model.requests.clear()
        corpus = research.corpus(staff_txt="Tarnwick Ferries Ltd employs 52 people.")
        options = ["--corpus", corpus, "--no-web", "--depth", "quick", "--model", MODEL]
        job = research.run("How many people does Tarnwick Ferries employ?", *options, **model.variables)

    messages = {step_of(request): len(request.json()["messages"]) for request in posts(model)}
    assert messages["notes"] > 2
    assert "sections" not in messages and "52 people" in job.stated
    used = {use["step"]: use for use in job.report["method"]["programs"]}
    assert {step: use["form"] for step, use in used.items()} == {
        "plan": "damaged",
        "select": "compiled",
        "write": "embedded",
    }
    assert used["select"]["program"] in job.markdown
    assert "The write step stayed embedded" in job.markdown
