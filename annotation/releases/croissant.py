"""A release's Croissant 1.0 metadata (MLCommons), which describes its Parquet files."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from annotation.releases.columns import Column, columns_of
from annotation.releases.format import Manifest, filled_splits, parquet_file
from workspace.wording import listed

PARQUET = "application/x-parquet"
DATA_TYPES = {str: "sc:Text", int: "sc:Integer", float: "sc:Float", bool: "sc:Boolean"}
TERMS = (
    "citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes "
    "isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace "
    "samplingRate separator source subField transform"
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
} | {term: f"cr:{term}" for term in TERMS.split()}


def croissant(
    manifest: Manifest,
    row_shapes: Mapping[str, type[Struct]],
    description: str,
    languages: Sequence[str],
    licences: Sequence[str],
) -> bytes:
    """It has no date of publication, since the same data must give the same bytes."""
    tables = [table for table, splits in filled_splits(manifest).items() if splits]
    dataset = {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": manifest.project,
        "description": description,
        "inLanguage": languages,
        **({"license": licences} if licences else {}),
        "distribution": [
            {
                "@type": "cr:FileSet",
                "@id": f"{table}-files",
                "name": f"{table}-files",
                "encodingFormat": PARQUET,
                "includes": parquet_file(table, "*"),
            }
            for table in tables
        ],
        "recordSet": [_record_set(table, row_shapes[table]) for table in tables],
    }
    return msgspec.json.format(msgspec.json.encode(dataset)) + b"\n"


def _record_set(table: str, row_shape: type[Struct]) -> dict[str, Any]:
    columns = columns_of(row_shape)
    fields = [_field(table, (), column) for column in columns]
    if not any(column.name == "split" for column in columns):
        split = _field(table, (), Column("split", str, False))
        split["source"] |= {
            "extract": {"fileProperty": "filename"},
            "transform": {"regex": r".*-(\w+)\.parquet"},
        }
        fields.append(split)
    return {"@type": "cr:RecordSet", "@id": table, "name": table, "field": fields}


def _field(table: str, parents: tuple[str, ...], column: Column) -> dict[str, Any]:
    path = (*parents, column.name)
    field: dict[str, Any] = {"@type": "cr:Field", "@id": "/".join([table, *path]), "name": column.name}
    if column.repeated:
        field["repeated"] = True
    if isinstance(column.holds, tuple):
        # mlcroissant reads no list of objects inside another, and would fail on the whole table.
        flat = [inner for inner in column.holds if not isinstance(inner.holds, tuple)]
        if deeper := [inner.name for inner in column.holds if inner not in flat]:
            field["description"] = f"In the files, each also has {listed(deeper)}."
        return field | {"subField": [_field(table, path, inner) for inner in flat]}
    source: dict[str, Any] = {"fileSet": {"@id": f"{table}-files"}, "extract": {"column": path[0]}}
    if parents:
        source["transform"] = {"jsonPath": column.name}
    return field | {"dataType": DATA_TYPES[column.holds], "source": source}
