"""What in a page's files the oldest supported browsers lack, by MDN's browser-compat-data.

The data and the JavaScript parser are the npm packages that `.ci/javascript/check` installs.
"""

import json
import re
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

import tinycss2

from tests.support.samples import tool

OLDEST = {"chrome": (76,), "chrome_android": (76,), "safari": (15,), "safari_ios": (15,)}
PAGE_SUFFIXES = (".html", ".css", ".js")

_MODULES = Path(__file__).parents[2] / ".ci/javascript/node_modules"
# A browser that ignores one of these shows a page that is plainer, and as usable.
_DISPENSABLE = {"accent-color", "color-scheme", "cursor", "text-size-adjust"}
# In a flexbox these came later than in a grid, so their rule must say that it is a grid.
_GAPS = {"gap", "row-gap", "column-gap"}
_ALIGNMENTS = {"align-items", "align-content", "justify-content"}


def _acorn():
    return tool(str(_MODULES / ".bin/acorn"))


@cache
def data():
    _acorn()
    return json.loads((_MODULES / "@mdn/browser-compat-data/data.json").read_text("utf-8"))


def first_version(feature, browser, prefix=None):
    """None if the browser lacks it, has only part of it or has dropped it."""
    statements = feature["__compat"]["support"][browser]
    versions = [
        tuple(int(part) for part in re.findall(r"\d+", str(statement["version_added"])))
        for statement in (statements if isinstance(statements, list) else [statements])
        if statement.get("prefix") == prefix and not {"flags", "alternative_name"} & statement.keys()
    ]
    return min(filter(None, versions), default=None)


def _works(feature, prefixes=(None,)):
    def works_in(browser, prefix):
        version = first_version(feature, browser, prefix)
        return version is not None and version <= OLDEST[browser]

    return all(any(works_in(browser, prefix) for prefix in prefixes) for browser in OLDEST)


def _is_lacking(group, name):
    return "__compat" in group.get(name, {}) and not _works(group[name])


def _features(group):
    """Every (name, feature) in a part of the data, at any depth."""
    for name, feature in group.items():
        if name != "__compat":
            if "__compat" in feature:
                yield name, feature
            yield from _features(feature)


def _lacking_everywhere(features):
    """The names that work in none of the places where they occur."""
    by_name = defaultdict(list)
    for name, feature in features:
        by_name[name].append(feature)
    return {name for name, found in by_name.items() if not any(map(_works, found))}


# CSS


@cache
def _new_functions():
    css = data()["css"]
    return _lacking_everywhere([*_features(css["types"]), *_features(css["properties"]["grid-template-columns"])])


@cache
def _new_units():
    lengths = data()["css"]["types"]["length"]
    descriptions = [
        feature["__compat"].get("description", "") for _, feature in _features(lengths) if not _works(feature)
    ]
    return set(re.findall(r"<code>(\w+)</code>", " ".join(descriptions)))


def _tokens(values):
    for token in values:
        yield token
        yield from _tokens(getattr(token, "arguments", None) or getattr(token, "content", None) or [])


def _declaration_faults(declaration, siblings):
    name = declaration.lower_name.removeprefix("-webkit-")
    feature = data()["css"]["properties"].get(name, {})
    spellings = {other.lower_name for other in siblings}
    prefixes = [prefix for prefix in (None, "-webkit-") if f"{prefix or ''}{name}" in spellings]
    if name in _DISPENSABLE:
        return
    if feature and not _works(feature, prefixes):
        yield name
    is_grid = any(other.lower_name == "display" and "grid" in tinycss2.serialize(other.value) for other in siblings)
    if name in _GAPS and not is_grid:
        yield f"{name} without display: grid"
    for token in _tokens(declaration.value):
        if token.type == "function" and token.lower_name in _new_functions():
            yield f"{token.lower_name}()"
        elif token.type == "dimension" and token.lower_unit in _new_units():
            yield token.lower_unit
        elif token.type == "ident" and name in _ALIGNMENTS and token.lower_value in ("start", "end"):
            if not is_grid:
                yield f"{name}: {token.lower_value} without display: grid"
        elif token.type == "ident" and prefixes == [None] and _is_lacking(feature, token.lower_value):
            yield f"{name}: {token.lower_value}"


def _selector_faults(selector):
    text = tinycss2.serialize(selector)
    yield from (
        f":{name}" for name in re.findall(r":([a-z][\w-]*)", text) if _is_lacking(data()["css"]["selectors"], name)
    )
    if re.search(r":not\([^)]*[, >+~]", text):
        yield ":not() of more than one simple selector"


def _block_faults(content):
    parts = tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True)
    declarations = [part for part in parts if part.type == "declaration"]
    if len(declarations) < len(parts):
        yield "a nested rule"
    for place, declaration in enumerate(declarations):
        has_fallback = any(earlier.lower_name == declaration.lower_name for earlier in declarations[:place])
        if not has_fallback:
            yield from _declaration_faults(declaration, declarations)


def _css_faults(source):
    at_rules = data()["css"]["at-rules"]
    for rule in tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield from _selector_faults(rule.prelude)
            yield from _block_faults(rule.content)
        elif _is_lacking(at_rules, rule.lower_at_keyword):
            yield f"@{rule.lower_at_keyword}"
        elif rule.lower_at_keyword in ("media", "keyframes"):  # what @supports guards is free to be new
            query = tinycss2.serialize(rule.prelude)
            yield from (name for name in re.findall(r"\(([\w-]+)", query) if _is_lacking(at_rules["media"], name))
            if re.search(r"[<>=]|\bor\b", query):
                yield "a range or an or in @media"
            yield from _css_faults(rule.content)


# HTML and JavaScript


def _element_faults(tag, attributes):
    elements = data()["html"]["elements"]
    if _is_lacking(elements, tag):
        yield f"<{tag}>"
    known = data()["html"]["global_attributes"] | elements.get(tag, {})
    # Where autofocus is lacking, dialogs.js does its work.
    yield from (f"<{tag} {name}>" for name in attributes if name != "autofocus" and _is_lacking(known, name))


def _html_faults(source):
    for tag, attributes in re.findall(r"<([a-z]\w*)([^>]*)>", source):
        yield from _element_faults(tag, re.findall(r"[\w-]+", re.sub(r'"[^"]*"', "", attributes)))


@cache
def _globals():
    return data()["api"]["Window"] | data()["api"] | data()["javascript"]["builtins"]


@cache
def _new_members():
    """A script has no types, so a member is found by its name: one that no interface had yet."""
    return _lacking_everywhere(pair for interface in _globals().values() for pair in _members(interface))


def _members(interface):
    members = [(name, member) for name, member in interface.items() if name != "__compat" and "__compat" in member]
    return [(name.removesuffix("_static"), member) for name, member in members]


def _nodes(tree):
    if isinstance(tree, dict) and "type" in tree:
        yield tree
    if isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from _nodes(child)


def _member_faults(node, own_keys):
    owner, name = node["object"].get("name", ""), node["property"].get("name")
    interface = _globals().get(owner[:1].upper() + owner[1:], {}) if owner in _globals() else {}
    if _is_lacking(interface, name) or _is_lacking(interface, f"{name}_static"):
        yield f"{owner}.{name}"
    elif name in _new_members() and name not in own_keys:
        yield f".{name}"


def _call_faults(node):
    callee, arguments = node["callee"], node["arguments"]
    name = callee.get("name") or callee.get("property", {}).get("name")
    if name in ("make", "createElement") and arguments and arguments[0]["type"] == "Literal":
        properties = arguments[1].get("properties", []) if len(arguments) > 1 else []
        keys = [entry["key"].get("name") for entry in properties if "key" in entry]
        yield from _element_faults(arguments[0]["value"], keys)
    if name and name.startswith(("querySelector", "closest", "matches")) and "value" in arguments[0]:
        yield from _selector_faults(tinycss2.parse_component_value_list(arguments[0]["value"]))


def _script_faults(path, own_keys):
    """Both browsers have all of ES2019's syntax, except that Safari lacks lookbehind."""
    parsed = subprocess.run([_acorn(), "--ecma2019", "--module", "--compact", path], capture_output=True, text=True)
    if parsed.returncode:
        yield f"syntax after ES2019: {parsed.stderr.strip()}"
        return
    nodes = list(_nodes(json.loads(parsed.stdout)))
    declared = {node["id"].get("name") for node in nodes if node.get("id")}
    declared |= {node["local"]["name"] for node in nodes if "local" in node}
    keys = own_keys | {node["key"].get("name") for node in nodes if "key" in node}
    for node in nodes:
        used = (node.get("callee") or node.get("object") or {}).get("name")
        if used not in declared and _is_lacking(_globals(), used):
            yield used
        if re.search(r"\(\?<[=!]", node.get("regex", {}).get("pattern", "")):
            yield "lookbehind"
        if node["type"] == "MemberExpression" and not node["computed"]:
            yield from _member_faults(node, keys)
        if node["type"] == "CallExpression":
            yield from _call_faults(node)


def too_new(path, own_keys=frozenset()):
    """What the file uses that is too new. `own_keys` are those of the server's documents, which are no browser's."""
    if path.suffix == ".js":
        return sorted(set(_script_faults(path, own_keys)))
    faults = _css_faults if path.suffix == ".css" else _html_faults
    return sorted(set(faults(path.read_text("utf-8"))))
