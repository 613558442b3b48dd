import subprocess
from pathlib import Path

import pytest
from programs import require

COQ = Path(__file__).parents[2] / "proofs" / "coq"


def check(*arguments):
    require("coqc")
    return subprocess.run([COQ / "check", *arguments], capture_output=True, text=True)


def test_the_proofs_compile_on_standard_axioms():
    done = check()
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("true", "false", "complaint"),
    [
        ("Nat.Even n -> 0 < f n x", "Nat.Odd n -> 0 < f n x", "Error"),
        ("rewrite f_next, term_next, IHn; lra]. Qed.", "admit]. Admitted.", "f_at_zero"),
    ],
)
def test_a_false_or_unfinished_proof_fails(tmp_path, true, false, complaint):
    (tmp_path / "Changed.v").write_text((COQ / "Taylor.v").read_text().replace(true, false))
    done = check(tmp_path / "Changed.v")
    assert done.returncode == 1
    assert complaint in done.stdout + done.stderr
