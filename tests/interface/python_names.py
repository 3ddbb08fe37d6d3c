"""The Python package's names, with the parameters that callers may give."""
import dataclasses
import inspect

import volery

OPERATORS = {"__init__", "__getitem__", "__setitem__"}


def parameters(name, function):
    yield f"python {name}()"
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        by_place = parameter.kind == parameter.POSITIONAL_OR_KEYWORD
        how = f"at {place}" if by_place else parameter.kind.description
        needed = parameter.default is parameter.empty
        if parameter.name != "self":
            yield f"python {name}(): {parameter.name}, {how}" + ("" if needed else ", optional")


def members(name, kind):
    yield from (f"python {name} is a {base.__name__}" for base in kind.__mro__[1:-1])
    is_record = dataclasses.is_dataclass(kind)
    if is_record:
        yield from (f"python {name}.{field.name}" for field in dataclasses.fields(kind))
    for member, value in vars(kind).items():
        if member.startswith("_") and (is_record or member not in OPERATORS):
            continue
        if isinstance(value, property):
            yield f"python {name}.{member}"
            if value.fset:
                yield f"python {name}.{member} can be assigned"
        elif callable(value):
            yield from parameters(f"{name}.{member}", value)


def offered():
    for name in volery.__all__:
        value = getattr(volery, name)
        yield from (members if inspect.isclass(value) else parameters)(name, value)
