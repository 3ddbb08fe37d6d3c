"""What the public headers declare, in lines that change only when a program that uses them could break."""
import re
import subprocess

from pycparser import c_ast, c_generator, c_parser

KNOWN_TYPES = "typedef int bool, size_t, uint8_t, uint32_t, uint64_t;"

# Programs make these, or step through arrays of them, so a new field would break them too.
CLOSED = {"volery_allocator", "volery_argument", "volery_boid", "volery_curve_point", "volery_error",
          "volery_force", "volery_neighbor", "volery_turner"}


class WithoutParameterNames(c_ast.NodeVisitor):
    def visit_ParamList(self, node):
        self.generic_visit(node)
        for parameter in node.params:
            inner = parameter.type
            while not isinstance(inner, c_ast.TypeDecl):
                inner = inner.type
            inner.declname = None


def spelled(node):
    return re.sub(r" (?=[,)\[])", "", c_generator.CGenerator().visit(node))


def lines_of(declaration):
    kind = declaration.type.type if isinstance(declaration, c_ast.Typedef) else declaration.type
    if isinstance(kind, c_ast.Enum):
        for item in kind.values.enumerators:
            yield f"constant {item.name} = {item.value.value}"
    if isinstance(kind, c_ast.Struct) and kind.decls:
        for place, field in enumerate(kind.decls):
            yield f"field {kind.name} {place}: {spelled(field)}"
        if kind.name in CLOSED:
            yield f"field {kind.name} {len(kind.decls)}: none"
    elif isinstance(kind, c_ast.Enum):
        if kind.name:
            yield f"type enum {kind.name}"
    elif isinstance(declaration, c_ast.Typedef):
        yield f"type {spelled(declaration).removeprefix('typedef ')}"
    else:
        yield f"function {spelled(declaration)}"


def declared(folder):
    headers = sorted(folder.glob("*.h"))
    texts = {header.name: re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.S) for header in headers}
    yield from (f"header volery/{name}" for name in texts)
    whole = "".join(texts.values())
    yield from (f"macro {name}" for name in re.findall(r"#define (VOLERY_(?:VERSION|MOST)\w*)", whole))
    # The parser must know the types' names before it meets them, and the headers come in any order.
    types = sorted(set(re.findall(r"(?:struct|enum) (volery_\w+)|typedef \w+ (volery_\w+)\(", whole)))
    ahead = KNOWN_TYPES + "".join(f"typedef int {''.join(name)};" for name in types)
    tree = c_parser.CParser().parse(ahead + re.sub(r"^#.*|\bVOLERY_API\b", "", whole, flags=re.M))
    WithoutParameterNames().visit(tree)
    for declaration in tree.ext[len(c_parser.CParser().parse(ahead).ext):]:
        yield from lines_of(declaration)


def exported(library):
    listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    return {line.split()[-1] for line in listing.splitlines()}
