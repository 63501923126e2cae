"""Users' names, made safe for Verilog, C and tool scripts."""

import json
import re
import unicodedata

# The keywords of Verilog and SystemVerilog, which many tools reserve in both, and the names of a core's ports.
_RESERVED = frozenset(
    """
    accept_on alias always always_comb always_ff always_latch and assert assign assume automatic before begin
    bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell chandle checker class clocking
    cmos config const constraint context continue cover covergroup coverpoint cross deassign default defparam
    design disable dist do edge else end endcase endchecker endclass endclocking endconfig endfunction
    endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram endproperty endsequence
    endspecify endtable endtask enum event eventually expect export extends extern final first_match for force
    foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins
    illegal_bins implements implies import incdir include initial inout input inside instance int integer
    interconnect interface intersect join join_any join_none large let liblist library local localparam logic
    longint macromodule mailbox matches medium modport module nand negedge nettype new nexttime nmos nor
    noshowcancelled not notif0 notif1 null or output package packed parameter pmos posedge primitive priority
    process program property protected pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure
    rand randc randcase randsequence rcmos real realtime ref reg reject_on release repeat restrict return rnmos
    rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared semaphore
    sequence shortint shortreal showcancelled signed small soft solve specify specparam static std string strong
    strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table tagged task this throughout
    time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union unique
    unique0 unsigned until until_with untyped use uwire var vectored virtual void wait wait_order wand weak weak0
    weak1 while wildcard wire with within wone wor wreal xnor xor
    clk rst en x y j k d q TOP
    """.split()  # noqa: SIM905
)
# Names of a core's own signals and of f3hw's wrappers, and the form of vendors' cells.
_TAKEN = re.compile(r"[sm]_axi[sl]_\w+|f3hw_\w*|[A-Z][A-Z0-9_]{2,}")
_LONGEST_NAME = 60  # a name also goes into file names and longer identifiers


def is_identifier(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name))


def identifier(text: str) -> str:
    """The nearest name that no tool mistakes for something else."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = re.sub(r"[^A-Za-z0-9]+", "_", letters)[:_LONGEST_NAME].strip("_") or "core"
    needs_prefix = name[0].isdigit() or name in _RESERVED or _TAKEN.fullmatch(name)
    return f"core_{name}" if needs_prefix else name


def quoted(text: str) -> str:
    """A JSON string that cannot end a comment, start a directive or read as a pragma."""
    risky = r"[*`]|(?<=\?)\?|(?<=translate)_|(?<=lint)_"
    return re.sub(risky, lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text))


def spreadsheet_safe(text: str) -> str:
    """A CSV cell that no spreadsheet runs as a formula."""
    is_risky = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_risky else text
