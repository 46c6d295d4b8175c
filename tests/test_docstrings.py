"""Everything public has real types, and a NumPy-style docstring whose examples run."""

import doctest
import functools
import inspect
import re

import pytest
from numpydoc.docscrape import NumpyDocString

import gofish_lab as gl
from gofish_lab import env, quantum

VAGUE = re.compile(r"(^|\| )'?(typing\.)?(object|Any)\b")  # but not as in dict[str, Any]


def public_things():
    """Yield each exported function and class, and each member that this package gives a class."""
    for module in gl, env, quantum:
        for name in module.__all__:
            thing = getattr(module, name)
            if not (inspect.isfunction(thing) or inspect.isclass(thing)):
                continue
            yield f"{module.__name__}.{name}", thing
            for key in dir(thing) if inspect.isclass(thing) else ():
                member = inspect.getattr_static(thing, key)
                function = function_of(member)
                is_private = key.startswith("_") and key != "__call__"
                if is_private or (name == "Bot" and key in ("check", "start")):
                    continue
                if function and function.__module__.startswith("gofish_lab"):
                    yield f"{module.__name__}.{name}.{key}", member


def function_of(member):
    if isinstance(member, property):
        return member.fget
    if isinstance(member, functools.cached_property):
        return member.func
    if isinstance(member, classmethod | staticmethod):
        return member.__func__
    return member if inspect.isfunction(member) else None


PUBLIC = dict(public_things())
MADE_BY_USERS = {"gofish_lab.Rules", "gofish_lab.env.BatchEnv"} | {
    f"gofish_lab.quantum.{name}" for name in ("Game", "Rules")
}


def signature_of(name):
    """Return None for a class that users only receive."""
    thing = PUBLIC[name]
    if inspect.isclass(thing):
        return inspect.signature(thing) if name in MADE_BY_USERS else None
    return inspect.signature(function_of(thing))


@pytest.mark.parametrize("name", PUBLIC)
def test_it_documents_its_parameters_and_result(name):
    thing = PUBLIC[name]
    doc = NumpyDocString(inspect.getdoc(thing) or "")
    assert doc["Summary"]
    assert any(line.startswith(">>>") for line in doc["Examples"])
    attributes = [each.strip() for entry in doc["Attributes"] for each in entry.name.split(",")]
    assert set(getattr(thing, "_fields", ())) <= set(attributes)
    if not (signature := signature_of(name)):
        return
    entries = doc["Parameters"] + doc["Other Parameters"]
    documented = [each.strip("* ") for entry in entries for each in entry.name.split(",")]
    assert sorted(documented) == sorted(set(signature.parameters) - {"self", "cls"})
    assert all(entry.desc for entry in entries)
    if inspect.isfunction(thing) and signature.return_annotation not in (None, "None"):
        assert doc["Returns"]


@pytest.mark.parametrize("name", [name for name in PUBLIC if signature_of(name)])
def test_it_has_real_types(name):
    signature = signature_of(name)
    types = {key: each.annotation for key, each in signature.parameters.items()}
    if not inspect.isclass(PUBLIC[name]):
        types["return"] = signature.return_annotation
    for key in types.keys() - {"self", "cls"}:
        assert types[key] is not inspect.Parameter.empty, key
        assert not VAGUE.search(inspect.formatannotation(types[key]).replace("typing.", "")), key


@pytest.mark.parametrize("name", PUBLIC)
def test_its_examples_run(name, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    examples = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), {}, name, None, 0)
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(examples, out=report.append).failed, "".join(report)
