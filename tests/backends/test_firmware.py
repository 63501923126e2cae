import subprocess

import numpy as np
from hypothesis import given, settings

import f3hw
from f3hw.backends.c_statements import statements
from f3hw.circuit.stimulus import every_code
from tests.random_circuits import circuits

STRICT = ["-std=c99", "-pedantic", "-Wall", "-Werror", "-fsanitize=undefined", "-fno-sanitize-recover=all"]


def compile_and_run(compiler, folder, source, given_bytes, *more):
    (folder / "main.c").write_text(f"#include <stdint.h>\n#include <stdio.h>\n{source}")
    subprocess.run([compiler, *STRICT, "main.c", *more], cwd=folder, check=True)
    return subprocess.run(["./a.out"], cwd=folder, input=given_bytes, capture_output=True, check=True).stdout


def loop(kind, inputs, outputs, body):
    reading = f"{kind} inputs[{inputs}], outputs[{outputs}]; while (fread(inputs, sizeof inputs, 1, stdin))"
    return f"int main(void) {{ {reading} {{ {body} fwrite(outputs, sizeof outputs, 1, stdout); }} return 0; }}\n"


@settings(max_examples=30)
@given(case=circuits())
def test_any_circuit_is_exact_in_c(case, program, tmp_path_factory):
    circuit, codes, expected = case
    tables = [f"const int64_t table{n}[] = {{{str(list(t.entries))[1:-1]}}};\n" for n, t in enumerate(circuit.tables)]
    source = "".join(tables) + loop("int64_t", codes.shape[1], len(circuit.outputs), "\n".join(statements(circuit)))
    folder = tmp_path_factory.mktemp("c")
    printed = compile_and_run(program("cc"), folder, source, codes.tobytes(), "-Wno-tautological-compare")
    assert np.array_equal(np.frombuffer(printed, np.int64), np.ravel(expected))


def test_the_exported_c_equals_the_model_on_every_code_and_beyond(fixed, program, tmp_path):
    f3hw.export(fixed, tmp_path)
    codes = every_code([(-3, 130)] * 2)
    x = np.vstack([codes, codes + 0.5]) * [own.scale for own in fixed.inputs] + [own.zero for own in fixed.inputs]
    source = '#include "ripple_model.h"\n' + loop("double", 2, 1, "ripple_predict(inputs, outputs);")
    printed = compile_and_run(program("cc"), tmp_path, source, x.tobytes(), "-Wextra", "-Wconversion", "ripple_model.c")
    assert np.array_equal(np.frombuffer(printed), fixed.predict(x)[:, 0])
