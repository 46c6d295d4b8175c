"""Short hashes of bytes, of Python source and of files."""

import ast
import functools
import gc
import hashlib
import warnings
from pathlib import Path

_LARGE = 2**20  # A file of more bytes is hashed again only if its size or times have changed.


def digest(*parts: bytes) -> str:
    """Return a hash, of 16 hex digits, of some byte strings in order."""
    return hashlib.sha256(b"".join(hashlib.sha256(p).digest() for p in parts)).hexdigest()[:16]


def syntax_tree(source: bytes) -> list[ast.AST]:
    """Return every node of a module, or none if it does not parse."""
    is_collecting = gc.isenabled()
    gc.disable()  # In Python 3.11, a finaliser that leads to another parse breaks this one.
    try:
        with warnings.catch_warnings(action="ignore"):  # They come again when it is compiled.
            return list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return []
    finally:
        if is_collecting:
            gc.enable()


@functools.lru_cache(1024)
def source_digest(source: bytes) -> str:
    """Hash Python source by its syntax tree, so that comments, docstrings and layout do not count.

    Nor do empty fields, which is where one version of Python's trees differs from the next.
    """

    def outline(value: object) -> object:
        """Return a field of a node, with each child node reduced to a placeholder."""
        if isinstance(value, list):
            return [outline(item) for item in value if not is_docstring(item)]
        return "node" if isinstance(value, ast.AST) else value

    def is_docstring(node: object) -> bool:
        return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)

    nodes = syntax_tree(source)
    docstrings = {part for node in filter(is_docstring, nodes) for part in ast.walk(node)}
    outlines = [
        (
            type(node).__name__,
            {k: outline(v) for k, v in ast.iter_fields(node) if v not in (None, [])},
        )
        for node in nodes
        if node not in docstrings
    ]
    return digest(ascii(outlines).encode() if nodes else source)


def content_digest(file: str, data: bytes) -> str:
    """Hash a file's contents: Python by its syntax, and anything else by its bytes."""
    return source_digest(data) if file.endswith(".py") else digest(data)


def file_digest(file: str) -> str | None:
    """Hash a file as it is now, or return None if there is no such file to read."""
    path = Path(file)
    try:
        if not path.is_file():
            return None
        if (stat := path.stat()).st_size > _LARGE:
            return _large_digest(file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        return content_digest(file, path.read_bytes())
    except (OSError, ValueError):
        return None


@functools.lru_cache(1024)
def _large_digest(file: str, *stamp: int) -> str:
    """Hash a large file. `stamp`, its size and times, serves only as the key of the cache."""
    return content_digest(file, Path(file).read_bytes())
