"""Turn the public names that a page shows as code into links to the reference."""

import re
from collections import Counter

from docsite.names import PublicNames
from docsite.reference import anchor

# Code that is already inside a link, a heading or a block is matched first, and so left alone.
_CODE = re.compile(r"(?s)<(a|autoref|h\d|pre|b)\b.*?</\1>|<code>([\w.]+)</code>")


def anchors_by_name(names: PublicNames) -> dict[str, str]:
    """A name is known in full, and a class also by its last part if no other class shares that."""
    anchors = {name: anchor(name, found) for name, found in names.objects.items()}
    classes = {name: found.name for name, found in names.objects.items() if found.is_class}
    uses = Counter(classes.values())
    return anchors | {short: anchors[name] for name, short in classes.items() if uses[short] == 1}


def linked(page: str, anchors: dict[str, str]) -> str:
    def link(code: re.Match[str]) -> str:
        name = code[2] or ""
        owner, _, member = name.rpartition(".")
        target = anchors.get(name) or (owner in anchors and f"{anchors[owner]}.{member}")
        return f'<autoref identifier="{target}" optional>{code[0]}</autoref>' if target else code[0]

    return _CODE.sub(link, page)
