"""Times contenders fairly on a busy machine, and lays the results out as Markdown."""

import gc
import time

ROUNDS = 25
_LEAST_SECONDS = 0.02
_LEAST_ROUNDS, _ENOUGH_SECONDS = 3, 20


def race(contenders):
    """The CPU seconds of one call of each function, by name. They take turns, and each keeps its best round."""
    repeats = {name: max(1, round(_LEAST_SECONDS / max(_timed(run, 1), 1e-6))) for name, run in contenders.items()}
    best = dict.fromkeys(contenders, float("inf"))
    # The collector stays on, as it is in a host, but must not charge one contender for walking another's board.
    gc.collect()
    gc.freeze()
    start = time.process_time()
    for done in range(ROUNDS):
        if done >= _LEAST_ROUNDS and time.process_time() - start > _ENOUGH_SECONDS:
            break
        for name, run in contenders.items():
            best[name] = min(best[name], _timed(run, repeats[name]))
    gc.unfreeze()
    return best


def _timed(run, repeats):
    start = time.process_time()
    for _ in range(repeats):
        run()
    return (time.process_time() - start) / repeats


def over(function, inputs):
    """A contender that calls a function on each input."""

    def run():
        for each in inputs:
            function(each)

    return run


def agree(what, inputs, answers):
    """Stop, unless all contenders give the same answer to each input."""
    for asked, *given in zip(inputs, *answers.values(), strict=True):
        if any(answer != given[0] for answer in given):
            raise SystemExit(f"The contenders disagree on {what} of {asked}: {dict(zip(answers, given, strict=True))}")


def duration(seconds):
    unit, size = next(pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0)) if seconds >= pair[1] * 0.9995)
    return f"{seconds / (size or 1e-9):.3g} {unit}"


def table(header, rows):
    head, *body = (f"| {' | '.join(row)} |" for row in (header, *rows))
    return "\n".join([head, f"|---{'|--:' * (len(header) - 1)}|", *body])
