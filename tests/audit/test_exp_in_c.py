"""`audit exp` on C: sources, headers and shared libraries, in every signature."""

import json
import subprocess

import numpy as np
import pytest
from programs import require

from taylorcert import audit

SCHRAUDOLPH = """#include <stdint.h>
#include <string.h>
static inline float f(float x) {
    int32_t i = (int32_t)(12102203.0f * x + 1064866805.0f);
    memcpy(&x, &i, 4);
    return x;
}"""
LOOP = "for (size_t i = 0; i < (size_t)n; i++)"
EXPORTED = [
    "float f(float x) { return expf(x); }",
    "double f(double x) { return exp(x); }",
    f"void f(const float *restrict x, float *y, size_t n) {{ {LOOP} y[i] = expf(x[i]); }}",
    f"void f(float *y, const float *x, int n) {{ {LOOP} y[i] = expf(x[i]); }}",
    f"void f(double *y, double *x, long n) {{ {LOOP} y[i] = exp(x[i]); }}",
    f"int f(unsigned n, const double x[], double y[]) {{ {LOOP} y[i] = exp(x[i]); return 0; }}",
    f"void f(const int n, float *y, const float *x) {{ {LOOP} y[i] = expf(x[i]); }}",
    f"void f(float *x, size_t n) {{ {LOOP} x[i] = expf(x[i]); }}",
    f"float *f(const float *x, size_t n, float *y) {{ {LOOP} y[i] = expf(x[i]); return y; }}",
]
ONLY_IN_SOURCE = [
    "static inline float f(float x) { return expf(x); }",
    "inline float f(float x) { return expf(x); }",
    "float f(double x) { return (float)exp(x); }",
    "#define f(x) expf(x)",
    "float g(void); float f(float x) { return expf(x); } int main(void) { return (int)g(); }",
    "typedef float v __attribute__((vector_size(16)));\n"
    "static v f(v x) { for (int i = 0; i < 4; i++) x[i] = expf(x[i]); return x; }",
]


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Saves C under a name, or builds a library from it, and returns the target."""
    compiler = require("cc")
    monkeypatch.chdir(tmp_path)

    def write(text, name="my exp.c", function="f", flags=()):
        source = "library.c" if name.endswith(".so") else name
        (tmp_path / source).write_text(f"#include <math.h>\n#include <stdlib.h>\n{text}\n")
        if source != name:
            command = [compiler, "-shared", "-fPIC", "-O2", *flags, source, "-lm", "-o", name]
            subprocess.run(command, check=True)
        return f"{name}:{function}"

    return write


@pytest.mark.parametrize(
    ("text", "name"),
    [(text, name) for text in EXPORTED for name in ("my exp.c", "libmine.so")]
    + [(text, "mine.h") for text in ONLY_IN_SOURCE],
)
def test_signatures(written, text, name):
    report = audit.exp(written(text, name), "float16", max_ulp=0.501)
    assert {claim.verdict for claim in report.claims} == {"proved"}, report


def test_schraudolphs_error_reads_as_a_percentage(written, cli):
    line = "audit", "exp", written(SCHRAUDOLPH, "fast.h"), "--dtype", "float32", "--on", 64, 88
    assert "(3.9%)" in cli(*line).out
    assert cli(*line, "--max-error", "4%").status == 0
    status, out, _ = cli(*line, "--max-error", 0.039, "--check-nan", "--json")
    refuted = [each["name"] for each in json.loads(out)["claims"] if each["verdict"] == "refuted"]
    assert (status, refuted) == (1, ["nan", "max-error"])


def test_cflags_reach_the_compiler(written, cli):
    target = written("float f(float x) { return SCALE * expf(x); }")
    strict = "-std=c99 -pedantic -Wall -Wextra -Werror"
    line = "audit", "exp", target, "--dtype", "float16", "--max-ulp", 1, "--cflags", strict
    assert [cli(*line, "--cflags", f"-DSCALE={scale}").status for scale in (1, 2)] == [0, 1]


def test_a_routine_named_as_in_libm_is_the_users(written):
    target = written("float expf(float x) { return 1 + x; }", function="expf")
    assert audit.exp(target, "float16", (0, 1)).max_error == pytest.approx(1 - 2 / np.e, rel=1e-2)


def test_fast_math_leaves_this_process_as_it_was(written):
    target = written(EXPORTED[0], "libfast.so", flags=["-ffast-math"])
    assert audit.exp(target, "float16", (0, 1), max_ulp=1)
    assert np.float32(1e-38) / np.float32(4) > 0


ARRAY = "void f(const float *x, float *y, int n) { int i = 0; %s }"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("float f(float x) { if (x == 3) *(volatile int *)0 = 0; return expf(x); }", "crashes"),
        ("float f(float x) { if (x == 3) abort(); return expf(x); }", "crashes"),
        ("float f(float x) { if (x == 3) exit(0); return expf(x); }", "ends the process"),
        ("float f(float x) { volatile float y = x; while (y == 3); return expf(x); }", "hangs"),
    ],
)
def test_a_death_is_narrowed_to_its_input(written, text, words):
    claim = audit.exp(written(text), "float16", timeout=1 if words == "hangs" else None)["runs"]
    assert words in claim.detail and claim.counterexample == {"x": "3"}


@pytest.mark.parametrize("name", ["mine.c", "libmine.so"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ARRAY % "for (; i < n / 8 * 8; i++) y[i] = expf(x[i]);", "unwritten"),
        (ARRAY % "for (; i < (n + 7) / 8 * 8; i++) y[i] = expf(x[i]);", "outside"),
        (ARRAY % "for (; i < n; i++) y[i] = i < n / 8 * 8 ? expf(x[i]) : 1 + x[i];", "at index"),
        (
            ARRAY % "for (; i < n; i++) y[i] = expf(x[i]); if (n & 1) ((float *)x)[n] = 0;",
            "outside",
        ),
        ("float f(float x) { exit(0); }", "ends the process"),
    ],
)
def test_faults_of_the_call_refute_runs(written, name, text, words):
    assert words in audit.exp(written(text, name), "float16", (-8, 8 - 2**-8))["runs"].detail


def test_a_library_routine_that_is_nothing_like_exp_is_not_guessed_at(written):
    target = written("float f(float x) { return x; }", "libmine.so")
    assert "--signature" in audit.exp(target, "float16", (1, 2))["runs"].detail
    assert audit.exp(target, "float16", (1, 2), signature="float x").max_error > 0.7


@pytest.mark.parametrize(
    ("text", "name", "options", "cause"),
    [
        ("float f(float x) { return x +; }", "a.c", [], "a.c:3:"),
        ('#include "absent.h"', "a.c", [], "with -I"),
        ("float g(float x) { return x; }", "a.c", [], "has no function 'f'"),
        ("float f(float);", "a.h", [], "undefined reference"),
        ("float f(float x, int n) { return x; }", "a.c", [], "Wrap it"),
        ("int f;", "a.c", [], "cannot call"),
        ("static float f(float x) { return x; }", "a.so", [], "exports no function"),
        (EXPORTED[0], "a.cpp", [], "is not C"),
        (EXPORTED[0], "a.c", ["--cflags", "-fno-such-flag"], "no-such-flag"),
        (EXPORTED[0], "a.c", ["--cflags", "'-O2"], "cflags"),
        (EXPORTED[0], "a.c", ["--signature", "int x"], "signature"),
        (EXPORTED[0], "a.c", ["--dtype", "float64"], "audit it as float32"),
    ],
)
def test_refusals(written, refusal, text, name, options, cause):
    assert cause in refusal("audit", "exp", written(text, name), "--dtype", "float16", *options)


def test_a_librarys_dependencies_are_not_audited_in_its_place(written, refusal):
    target = written(EXPORTED[0], "a.so", function="expf")
    assert "exports no function" in refusal("audit", "exp", target, "--dtype", "float16")


def test_missing_files_and_compilers(written, refusal, monkeypatch):
    assert "no file" in refusal("audit", "exp", "absent.c:f", "--dtype", "float16")
    target = written(EXPORTED[0])
    monkeypatch.setenv("PATH", "")
    assert "needs a C compiler" in refusal("audit", "exp", target, "--dtype", "float16")
