from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from classifier.tabular.source import Format
from classifier.tabular.writing import CONTENT_TYPES

FORMATS = {"csv": Format.CSV, "xlsx": Format.XLSX, "jsonl": Format.JSON_LINES}


def table_download(pieces: Iterator[bytes], name: str, extension: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        pieces,
        content_type=CONTENT_TYPES[FORMATS[extension]],
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")},
    )
