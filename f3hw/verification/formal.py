"""A proof of the stream's rules by induction, with Yosys' SAT solver."""

import re
from dataclasses import dataclass
from pathlib import Path

from f3hw import progress
from f3hw.errors import VerificationError
from f3hw.templates import render
from f3hw.tools.running import run_yosys, scratch_folder
from f3hw.verification.simulation import Exported, Mismatch

# The outputs of templates/monitor.v that must always be 1.
RULES = {
    "quiet_in_reset": "nothing is valid or ready in reset",
    "on_time": "each sample comes out once, in order and on time, whether or not tready is high",
    "keeps_last": "tlast travels with its sample",
    "holds": "a result holds under a stall",
    "has_room": "a sample is taken exactly when there is room for it",
    "in_step": "the core's registers agree with its ports' history",
}
_COVER_EXTRA_CLOCKS = 3  # beyond the latency: the reset, a stall and the delivery
_INDUCTION_EXTRA_STEPS = 2  # beyond the cover, so that a broken rule can show in a run from a reset
_MAX_INDUCTION_STEPS = 40  # bounds the time that a failing proof of a long core takes
# Runs start with a reset, from any state. Without `keep`, logic that no rule reads falls away.
# What a product, a table or a memory gives has no bearing on the rules, so each becomes a free value.
_SCRIPT = """\
read_verilog {sources}
hierarchy -top f3hw_monitor
proc -norom
flatten
setattr -unset keep
delete t:$mem* t:$mul t:$shift t:$shiftx
opt_clean
tee -q -o proof.txt sat -tempinduct -seq 1 -set-at 1 rst 1 -maxsteps {depth} {goals} -show-ports -dump_vcd trace.vcd
delete -output w:* w:delivers_after_a_stall %d
opt_clean -purge
tee -q -o cover.txt sat -seq {clocks} -set-at 1 rst 1 -set-at {clocks} delivers_after_a_stall 1
"""


@dataclass(frozen=True)
class Proof:
    rules: tuple[str, ...]
    cover_clocks: int  # the length of a run in which a result is stalled and then delivered


def _counterexample(log: str, trace: Path) -> Mismatch:
    last_values = dict(re.findall(r"^ +\d+ \\(\w+) +(\d+) ", log, re.MULTILINE))
    broken = "; ".join(text for rule, text in RULES.items() if last_values.get(rule) == "0")
    kind = "a run from a reset breaks" if "model found for base case" in log else "induction does not give"
    waveform = trace.read_bytes() if trace.exists() else b""
    return Mismatch(f"the proof fails: {kind} the rule that {broken}", waveform)


def prove(exported: Exported) -> Proof:
    monitor = render("monitor.v", core=exported.core, rules=RULES).encode()
    sources = {f"source{number}.v": source for number, source in enumerate([*exported.sources, monitor])}
    goals = " ".join(f"-prove {rule} 1" for rule in RULES)
    clocks = exported.core.latency + _COVER_EXTRA_CLOCKS
    depth = min(clocks + _INDUCTION_EXTRA_STEPS, _MAX_INDUCTION_STEPS)
    with scratch_folder() as folder, progress.task("Proving the stream's rules"):
        for name, source in sources.items():
            (folder / name).write_bytes(source)
        run_yosys(_SCRIPT.format(sources=" ".join(sources), depth=depth, goals=goals, clocks=clocks), folder)
        proof_log = (folder / "proof.txt").read_text(encoding="utf-8")
        cover_log = (folder / "cover.txt").read_text(encoding="utf-8")
        if "Induction step proven: SUCCESS!" not in proof_log:
            raise _counterexample(proof_log, folder / "trace.vcd")
    if "SAT solving finished - model found" not in cover_log:
        raise VerificationError("the proof is empty: no run delivers a result after a stall")
    return Proof(tuple(RULES.values()), clocks)
