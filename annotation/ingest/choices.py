"""What a lead says about how files are to be read: all of them, or one."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field, structs

from annotation.project_settings import language_code
from corpus.readers import FORMATS, ReadOptions
from corpus.readers.options import Role, TimeUnit
from workspace.errors import Refused

Header = Annotated[str, Meta(max_length=1000)]


class Choice(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What is left out stays as it was, and an empty text goes back to what the file suggests."""

    format: Header | None = None
    language: Header | None = None
    keep_cuts: bool | None = None
    columns: dict[Role, Header] | None = None
    """A table's header for each role. An empty one turns the role off."""
    time_unit: TimeUnit | Literal[""] | None = None
    tiers: Annotated[tuple[Header, ...], Meta(max_length=1000)] | None = None
    include: bool | None = None
    """False leaves a file out, and true reads one that would be skipped."""

    def given(self) -> dict[str, object]:
        values = {name: getattr(self, name) for name in Choice.__struct_fields__}
        return {name: value for name, value in values.items() if value is not None}

    def checked(self) -> "Choice":
        if self.format and self.format not in FORMATS:
            raise Refused(f"There is no such format; they are {', '.join(FORMATS)}.", field="format")
        choice = structs.replace(Choice(), **self.given())
        choice.language = self.language and language_code(self.language)
        return choice

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(
            format=self.format or None,
            keep_cuts=bool(self.keep_cuts),
            columns=self.columns or {},
            time_unit=self.time_unit or None,
            tiers=self.tiers or (),
        )


class Choices(Struct):
    every_file: Choice = field(default_factory=Choice)
    files: dict[str, Choice] = {}

    def of(self, name: str) -> Choice:
        return structs.replace(self.every_file, **self.own(name).given())

    def own(self, name: str) -> Choice:
        return self.files.get(name, Choice())

    def choose(self, choice: Choice, names: list[str] | None) -> None:
        """With no names it is for every file, and what it changes is no longer any file's own choice."""
        given = choice.given()
        if names is not None:
            self.files |= {name: structs.replace(self.own(name), **given) for name in names}
            return
        changed = {name: None for name, value in given.items() if value != getattr(self.every_file, name)}
        self.files = {name: structs.replace(own, **changed) for name, own in self.files.items()}
        self.every_file = structs.replace(self.every_file, **given)
