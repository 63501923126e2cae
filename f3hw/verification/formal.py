"""A proof of the stream's rules by induction, with Yosys' SAT solver."""

import re
from dataclasses import dataclass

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
_DEEPEST_SEARCH = 40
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


def prove(exported: Exported) -> Proof:
    core = exported.core
    sources, clocks = [*exported.sources, render("monitor.v", core=core, rules=RULES).encode()], core.latency + 3
    with scratch_folder() as folder, progress.task("Proving the stream's rules"):
        names = [f"source{number}.v" for number in range(len(sources))]
        for name, source in zip(names, sources, strict=True):
            (folder / name).write_bytes(source)
        goals, depth = " ".join(f"-prove {rule} 1" for rule in RULES), min(clocks + 2, _DEEPEST_SEARCH)
        run_yosys(_SCRIPT.format(sources=" ".join(names), depth=depth, goals=goals, clocks=clocks), folder)
        proof, cover = ((folder / name).read_text(encoding="utf-8") for name in ("proof.txt", "cover.txt"))
        if "Induction step proven: SUCCESS!" not in proof:
            last_values = dict(re.findall(r"^ +\d+ \\(\w+) +(\d+) ", proof, re.MULTILINE))
            broken = "; ".join(text for rule, text in RULES.items() if last_values.get(rule) == "0")
            kind = "a run from a reset breaks" if "model found for base case" in proof else "induction does not give"
            trace = folder / "trace.vcd"
            raise Mismatch(
                f"the proof fails: {kind} the rule that {broken}", trace.read_bytes() if trace.exists() else b""
            )
    if "SAT solving finished - model found" not in cover:
        raise VerificationError("the proof is empty: no run delivers a result after a stall")
    return Proof(tuple(RULES.values()), clocks)
