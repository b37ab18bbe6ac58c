import gzip
import json
import stat

from tests import documents, texts


def test_read_and_classify_need_no_server_and_go_on_past_a_bad_file(fresh, tmp_path):
    files = {
        "ruim.pdf": b"%PDF-1.7\n1 0 obj",
        "com.capa.pdf": documents.pje_pdf(texts.EVICTION),
        "linhas.jsonl.gz": gzip.compress(json.dumps({"id": "x1", "text": texts.OVERTIME}).encode() + b"\n{"),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    paths = [tmp_path / "falta.docx", *(tmp_path / name for name in files)]
    ids = ["falta", "ruim", "com.capa", "x1", "linhas.jsonl:2"]

    read = fresh.json("read", *paths)
    assert [(line["id"], "error" in line) for line in read] == list(
        zip(ids, [True, True, False, False, True], strict=True)
    )
    assert read[2]["text"].split() == texts.EVICTION.split()

    ranked = fresh.json("classify", *paths, "--top", 2)
    assert [line["id"] for line in ranked] == ids
    assert [[len(line["subjects"]), line["subjects"][0]["code"]] for line in ranked[2:4]] == [
        [2, "14915"],
        [2, "13769"],
    ]
    (within,) = fresh.json("classify", paths[2], "--root", 1156, "--branch", "estadual")
    assert {subject["path"][0] for subject in within["subjects"]} == {"DIREITO DO CONSUMIDOR"}
    refused = fresh.run("classify", paths[2], "--root", 999999, check=False)
    assert (refused.returncode, "999999" in refused.stderr, "Traceback" in refused.stderr) == (1, True, False)
    assert fresh.json("models") == []
    assert stat.S_IMODE((fresh.home / "secret-key").stat().st_mode) == 0o600
