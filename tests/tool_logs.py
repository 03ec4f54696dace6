"""Small synthetic logs in the formats of evaluation tools."""

import io
import json
import sys
import warnings

from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.table import Source

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile


def opened(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(Source(str(path)))


def values_of(table, *names):
    return table.read(names).rows() if len(names) > 1 else table.column(names[0]).to_list()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def inspect_header(status="success", **spec):
    defaults = {"task": "sums", "model": "maker/small", "dataset": {}, "config": {}}
    return {"version": 2, "status": status, "eval": defaults | spec}


def inspect_sample(id, value="C", epoch=1, **fields):
    scores = {"match": {"value": value}}
    return {
        "id": id,
        "epoch": epoch,
        "input": f"Ask {id}",
        "target": "4",
        "scores": scores,
    } | fields


def inspect_json(samples, header=None):
    return json.dumps((header or inspect_header()) | {"samples": samples}, indent=2)


def archive_of(entries):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_ZSTANDARD) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Inspect repeats a name on purpose.
        for name, content in entries:
            archive.writestr(name, json.dumps(content))
    return packed.getvalue()


def sample_entries(samples):
    return [(f"samples/{each['id']}_epoch_{each['epoch']}.json", each) for each in samples]


def inspect_archive(samples, header=None):
    return archive_of([*sample_entries(samples), ("header.json", header or inspect_header())])


def harness_sample(doc_id, filter="none", question=None, **metrics):
    question = question or f"Ask {doc_id}"
    return {
        "doc_id": doc_id,
        "doc": {"question": question, "choices": ["a", "b"]},
        "target": "4",
        "arguments": {"gen_args_0": {"arg_0": f"Q: {question}", "arg_1": {"until": ["\n"]}}},
        "resps": [["It is 4."]],
        "filtered_resps": ["4"],
        "filter": filter,
        "metrics": list(metrics),
        **metrics,
    }
