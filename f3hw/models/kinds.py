"""The kinds of reference that a model file can hold."""

from typing import Annotated, Any

from f3hw.models.networks.network import Network
from f3hw.models.reference import Reference
from f3hw.models.rules.base import RuleBase

KINDS = Network | RuleBase


class _OneOfTheKinds:
    """Tells pydantic what to read and write, without the time that importing it takes."""

    def __get_pydantic_core_schema__(self, _: Any, handler: Any) -> Any:
        return handler.generate_schema(KINDS)


StoredReference = Annotated[Reference, _OneOfTheKinds()]
