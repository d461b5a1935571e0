"""The tables and keys that a scenario file may hold, and what to say when it holds others."""

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from referee.core.errors import BadInput
from referee.core.names import folded, suggestion
from referee.core.shapes import described
from referee.core.values import Data, quoted


class _Entry(BaseModel):
    """A table whose keys may be in any letter case.

    A value of type `object` is read later, as leniently as if it had been typed at a prompt.
    """

    model_config = ConfigDict(strict=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, table: object) -> Data:
        known = cls.model_fields
        if not isinstance(table, dict):
            raise ValueError(f"must be a table of {', '.join(known)}.")
        fields = {}
        for key, value in table.items():
            name = folded(key).replace("units", "unit").replace("-", "_").replace(" ", "_")
            if name not in known or name in fields:
                raise ValueError(f"cannot take {quoted(key)} here. {suggestion(key, known)}")
            fields[name] = value
        return fields


class SidesEntry(_Entry):
    red: object = None
    blue: object = None


class UnitEntry(_Entry):
    side: object
    type: object
    at: object
    health: object = None
    supply: object = None
    moves: object = None
    done: list[object] = []
    armed: object = False
    facing: object = None


class ScenarioFile(_Entry):
    name: object
    terrain: str
    owners: str
    turn: object = 1
    to_play: object = "red"
    turn_begun: object = False
    money: SidesEntry | None = None
    bases: SidesEntry | None = None
    buildings: dict[str, object] = {}
    orders: dict[str, object] = {}
    demolishing: list[object] = []
    unit: list[UnitEntry] = []
    rules: dict[str, object] = {}


def checked(document: Data) -> ScenarioFile:
    try:
        return ScenarioFile.model_validate(document)
    except ValidationError as error:
        raise BadInput(_fault(error)) from None


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    path = first["loc"]
    if first["type"] == "missing":
        return f"{_table_at(path[:-1])} needs `{path[-1]}`."
    if first["type"] == "value_error":
        return f"{_table_at(path)} {first['ctx']['error']}"
    match path:
        case ["terrain" | "owners" as key]:
            return f"`{key}` must be text: a line of marks for each row."
        case ["buildings" | "orders" as key]:
            return f'`{key}` must be a table, as in {{ B2 = "factory" }}.'
        case ["rules"]:
            return "`rules` must be a table: [rules], and then lines such as hex.cover = 2."
        case ["demolishing"]:
            return '`demolishing` must be a list of tiles, as in ["B2"].'
        case ["unit", int(), "done"]:
            return f'{_table_at(path[:-1])}: `done` must be a list, as in ["moved"].'
        case ["unit"]:
            return "Each unit must begin with [[unit]]."
    return f"{described(error)}."


def _table_at(path: tuple[int | str, ...]) -> str:
    match path:
        case ["unit", int(index)]:
            return f"Unit {index + 1}"
        case [key]:
            return f"`{key}`"
    return "A scenario"
