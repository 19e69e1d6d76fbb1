"""The decomposition of every character: cjk-decomp's, ours, and what follows from a traditional form's."""

import re
from collections.abc import Iterable
from pathlib import Path

from foundry.reference import Reference
from lab.recipes.composing import unihan
from lab.recipes.composing.drafts import EMPTY, Draft, join, lift
from lab.recipes.part_data import published_rules
from lab.recipes.splitting import Rule, Splitter, parse_rules

ADDITIONS = Path(__file__).with_name("additions.txt")
SKETCHES = Path(__file__).with_name("sketches.txt")
# Radicals that are simplified only where they stand on the left.
LEFT = {"糹": "纟", "糸": "纟", "釒": "钅", "金": "钅", "訁": "讠", "言": "讠", "飠": "饣", "食": "饣"}


def all_rules(cache: Path) -> Splitter:
    """Holds the rules, and counts a component's strokes."""
    rules = published_rules(cache) | parse_rules(ADDITIONS.read_text("utf-8"))
    simpler = {char: forms[0] for char, forms in unihan.field("kSimplifiedVariant", cache).items()}

    def simplified(name: str, rule: Rule) -> Iterable[tuple[str, Rule]]:
        """The rule for `name`, and for each component that has no simplified form of its own."""
        components = []
        for slot, component in enumerate(rule.components):
            if rule.layout == "a" and slot == 0 and component in LEFT:
                component = LEFT[component]
            elif component in simpler:
                component = simpler[component]
            elif any(inner in simpler for inner in rules.get(component, Rule("c", ())).components):
                yield from simplified(f"{component}s", rules[component])
                component += "s"
            components.append(component)
        yield name, Rule(rule.layout, tuple(components))

    for char, (traditional, *_) in unihan.field("kTraditionalVariant", cache).items():
        if char not in rules and traditional in rules:
            rules |= simplified(char, rules[traditional])
    for char, (unified,) in unihan.field("kCompatibilityVariant", cache).items():
        rules[char] = Rule("m", (unified,))
    splitter = Splitter(
        rules
    )  # It merges two names for one shape, which leaves some rules naming themselves.
    splitter.rules = {name: rule for name, rule in splitter.rules.items() if name not in rule.components}
    return splitter


def sketches(reference: Reference) -> dict[str, Draft]:
    drafts = {}
    for char, pieces in re.findall(r"^([^#]) (.*)", SKETCHES.read_text("utf-8"), re.MULTILINE):
        draft = EMPTY
        for source, first, last, box in re.findall(r"(\S)(\d+)-(\d+):(\S+)", pieces):
            piece = lift(reference, source, range(int(first), int(last) + 1))
            draft = join(draft, piece.into(tuple(int(edge) / 100 for edge in box.split(","))), len(draft))
        drafts[char] = draft
    return drafts
