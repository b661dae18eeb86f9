"""``nosce inquire`` and ``nosce beliefs``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nosce.cli.common import Json, Model, command, say

if TYPE_CHECKING:
    from nosce.inquiry import Event, Iteration
    from nosce.selfmodel import Belief

app = typer.Typer()


@app.command()
def inquire(
    context: typer.Context,
    steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after N iterations.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0, metavar="M", help="Stop after M minutes.")
    ] = None,
    hypothesis: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Test this claim until it is settled.")
    ] = None,
    questions: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Test it on your own questions and answers: CSV or JSONL."
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Fix the choice of items and proposals.")
    ] = None,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Run the loop in which the model tests itself. With no limit, it runs until Ctrl+C."""
    from nosce.inquiry import Judged, Proposed

    def report(event: "Event") -> None:
        if isinstance(event, Proposed):
            say(f"Testing: {event.hypothesis.text}")
        elif isinstance(event, Judged):
            say(f"Judged: {event.belief.statement}")

    with command(context, as_json, model) as run:
        mind = run.mind
        mind.load_model(run.progress)
        mind.recall.warm_up(run.progress)
        for iteration in mind.inquire(
            steps,
            minutes=minutes,
            hypothesis=hypothesis,
            questions=questions,
            seed=seed,
            on_event=report,
        ):
            run.emit(_iteration_fields(iteration), _iteration_text(iteration))
        mind.recall.sync()


@app.command()
def beliefs(context: typer.Context, model: Model = None, as_json: Json = False) -> None:
    """List what the model believes about itself, and on what evidence."""
    with command(context, as_json, model) as run:
        run.mind.load_model(run.progress)
        held = run.mind.beliefs.all()
        for belief in held:
            line = f"{belief.id:>4}  {belief.status:<11}  {belief.grade:<11}  {belief.statement}"
            run.emit(_belief_fields(belief), line)
        if all(belief.grade == "fact" for belief in held):
            say("This model has not tested itself yet. To begin: nosce inquire --steps 10")


def _belief_fields(belief: "Belief") -> dict[str, object]:
    tally, measured = belief.tally, belief.hypothesis.grade == "measured"
    return {
        "id": belief.id,
        "statement": belief.statement,
        "hypothesis": belief.hypothesis.text,
        "status": belief.status,
        "grade": belief.grade,
        "facet": belief.facet,
        "passes": tally.passes,
        "graded": tally.graded,
        "ungraded": tally.ungraded,
        # The model's own verdicts rule nothing out.
        "low": tally.low if measured else 0.0,
        "high": tally.high if measured else 1.0,
        "threshold": belief.hypothesis.claim.threshold,
        "memory_id": belief.memory_id,
    }


def _iteration_fields(iteration: "Iteration") -> dict[str, object]:
    return {
        "iteration": iteration.number,
        "hypothesis": iteration.hypothesis,
        "origin": iteration.origin,
        "prediction": iteration.prediction,
        "trials": [
            {"prompt": t.prompt, "reply": t.reply, "passed": t.passed, "expected": t.expected}
            | ({} if t.baseline is None else {"baseline": t.baseline, "tied": t.tied})
            for t in iteration.trials
        ],
        "belief": _belief_fields(iteration.belief),
        "message_id": iteration.message_id,
        "time": iteration.time,
        "seconds": round(iteration.seconds, 2),
    }


def _iteration_text(iteration: "Iteration") -> str:
    marks = {True: "+", False: "-", None: "?"}
    outcomes = (
        "".join("=" if trial.tied else marks[trial.passed] for trial in iteration.trials)
        or "no trials"
    )
    return (
        f"{iteration.number}. {iteration.hypothesis} ({iteration.origin})\n"
        f"   expected {iteration.prediction:.0%} right; got {outcomes}\n"
        f"   {iteration.status}: {iteration.belief.statement}"
    )
