"""Ways in which someone might hide that a Python program is a copy. None changes what it does."""

import ast
import random
from collections.abc import Callable

Disguise = Callable[[ast.Module, random.Random], None]


def reformat(tree: ast.Module, chance: random.Random) -> None:
    """Writing the tree out drops the comments and changes the layout. This drops docstrings."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(
            node
        ):
            node.body[:] = node.body[1:] or [ast.Pass()]


def rename(tree: ast.Module, chance: random.Random) -> None:
    nodes = list(ast.walk(tree))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    own |= {n.name for n in tree.body if isinstance(n, ast.FunctionDef)}
    own -= {n.attr for n in nodes if isinstance(n, ast.Attribute)}
    own -= {n.arg for n in nodes if isinstance(n, ast.keyword)}
    names = {name: f"v{chance.getrandbits(32):x}" for name in sorted(own)}
    for node in nodes:
        for field in ("id", "arg", "name"):
            if (name := getattr(node, field, None)) in names:
                setattr(node, field, names[name])


def reorder(tree: ast.Module, chance: random.Random) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef):
            places = [at for at, each in enumerate(node.body) if isinstance(each, ast.FunctionDef)]
            functions = chance.sample([node.body[at] for at in places], len(places))
            for at, function in zip(places, functions, strict=True):
                node.body[at] = function


def padding(share: float) -> Disguise:
    """Puts a useless statement before this share of those in functions."""

    def pad(tree: ast.Module, chance: random.Random) -> None:
        for node in list(ast.walk(tree)):
            if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
                for at in reversed(range(len(node.body))):
                    if chance.random() < share:
                        node.body[at:at] = ast.parse(f"unused{chance.randrange(99)} = 0").body

    return pad


DISGUISES: dict[str, list[Disguise]] = {
    "Reformatted, with no comments": [reformat],
    "Also renamed": [reformat, rename],
    "Also with its functions shuffled": [reformat, rename, reorder],
    "Also with a useless line before one in four": [reformat, rename, reorder, padding(0.25)],
    "Also with a useless line before every line": [reformat, rename, reorder, padding(1)],
}


def disguised(source: str, steps: list[Disguise], seed: int = 0) -> str:
    tree, chance = ast.parse(source), random.Random(seed)
    for step in steps:
        step(tree, chance)
    return ast.unparse(tree)
