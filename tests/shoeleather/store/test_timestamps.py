"""Time stamps on evidence packs, from an authority that OpenSSL runs on loopback."""

import subprocess
from datetime import timedelta

import pytest

import shoeleather
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import now
from shoeleather.store.checksums import checksum_lines
from shoeleather.store.files import sha256
from tests.built import built_job
from tests.harness import Research
from tests.loopback import Reply, serve
from tests.shoeleather.report.test_exports import OWNER, entries, exported, zipped

CERTIFICATE = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
SIGNER = "-addext basicConstraints=critical,CA:FALSE -addext extendedKeyUsage=critical,timeStamping"
CONFIG = "[tsa]\ndefault_tsa=t\n[t]\nserial=serial\nsigner_digest=sha256\ndefault_policy=1.2.3\n"


def openssl(folder, arguments):
    return subprocess.run(["openssl", *arguments.split()], cwd=folder, capture_output=True, check=True).stdout


@pytest.fixture
def authority(tmp_path):
    openssl(tmp_path, f"{CERTIFICATE} -keyout root.key -out root.pem -subj /CN=Root")
    openssl(tmp_path, f"{CERTIFICATE} -keyout a.key -out a.pem -subj /CN=Clock -CA root.pem -CAkey root.key {SIGNER}")

    def answer(request):
        (tmp_path / "a.cnf").write_text(f"{CONFIG}digests={server.digests}\n")
        (tmp_path / "query").write_bytes(request.body)
        return server.reply or Reply(
            openssl(tmp_path, "ts -reply -config a.cnf -queryfile query -signer a.pem -inkey a.key")
        )

    with serve(answer) as server:
        server.digests, server.reply = "sha512", None
        server.variables = {
            "RESEARCH_TIMESTAMP_URL": server.url,
            "RESEARCH_TIMESTAMP_ROOTS": str(tmp_path / "root.pem"),
        }
        yield server


@pytest.fixture
def stamped(authority, configure):
    settings = configure(**authority.variables, RESEARCH_CONTACT="desk@paper.example")
    job = built_job(settings, {"owners.txt": OWNER}, [OWNER])
    return lambda kind="zip": exported(job, settings, kind, timestamp=True)


def verified(tmp_path, files, roots="root.pem"):
    (tmp_path / "pack.zip").write_bytes(zipped(files))
    return shoeleather.verify(tmp_path / "pack.zip", timestamp_roots=roots and tmp_path / roots)


def test_both_verifiers_accept_a_stamp_for_which_only_a_hash_was_sent(authority, stamped, tmp_path):
    files = entries(stamped())
    [request] = authority.requests
    assert len(request.body) < 120 and "paper.example" not in str(request.headers)
    result = verified(tmp_path, files)
    assert result.ok and result.timestamp.authority == "CN=Clock"
    assert abs(result.timestamp.time - now()) < timedelta(minutes=10)
    for name in ("SHA256SUMS", "SHA256SUMS.tsr"):
        (tmp_path / name).write_bytes(files[name])
    assert b"OK" in openssl(tmp_path, "ts -verify -in SHA256SUMS.tsr -data SHA256SUMS -CAfile root.pem")
    printed = (
        Research(tmp_path / "other", tmp_path)
        .command("verify", str(tmp_path / "pack.zip"), **authority.variables)
        .stdout
    )
    assert "as signed by CN=Clock" in printed


def test_a_stamp_fails_on_rewritten_checksums_and_under_an_unknown_root(stamped, tmp_path):
    files = entries(stamped())
    edited = files | {"README.md": b"Edited."}
    resealed = checksum_lines({name: sha256(data) for name, data in edited.items() if "SHA256SUMS" not in name})
    assert verified(tmp_path, edited).timestamp is None
    for pack, roots in [
        (edited | {"SHA256SUMS": resealed}, "root.pem"),
        (files | {"SHA256SUMS.tsr": files["SHA256SUMS.tsr"][:-9]}, "root.pem"),
        (files, None),
    ]:
        result = verified(tmp_path, pack, roots)
        [problem] = result.problems
        assert problem.startswith("The time stamp") and result.timestamp is None
    with pytest.raises(UsageError, match="PEM"):
        verified(tmp_path, files, "a.cnf")


@pytest.mark.parametrize("fault", ["refusal", "page", "error", "replay"])
def test_no_pack_without_a_valid_stamp(authority, stamped, fault):
    if fault == "replay":
        authority.reply = Reply(entries(stamped())["SHA256SUMS.tsr"])
    elif fault == "refusal":
        authority.digests = "sha256"
    else:
        authority.reply = Reply("<p>Closed</p>", 200 if fault == "page" else 404)
    with pytest.raises(ShoeleatherError, match="could not be time-stamped"):
        stamped()


def test_only_a_pack_is_stamped(stamped):
    with pytest.raises(UsageError, match="evidence pack"):
        stamped("json")
