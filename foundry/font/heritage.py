"""Decides which glyphs a build takes over from the user's choices and from an earlier font."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

from foundry.core.choices import Choices
from foundry.core.options import Options
from foundry.core.sample import Sample
from foundry.font.finish import FontGlyph
from foundry.font.fit import Fit
from foundry.font.forms import form_count
from foundry.font.lineage import Earlier, digests_of
from foundry.font.retouch import Finished, finished_of, loans_of, record_of, refinish
from foundry.hanzi.report import Record, loans_in
from foundry.hanzi.way import Loan
from foundry.reference import Reference

AFRESH = ("seed", "method", "tidy")  # options that a finished glyph cannot follow a change of

Reason = Literal["written", "improved", "replaced", "chosen", "added"]


@dataclass(frozen=True)
class Heritage:
    """`kept` are the characters that stay as the `earlier` font has them, unless new samples improve them.

    `chosen` have their glyphs from the `choices`, and `reasons` says why each of the others is made again.
    """

    samples: dict[str, list[str]] = field(default_factory=dict)
    choices: Choices = field(default_factory=dict)
    earlier: Earlier | None = None
    kept: dict[str, Record] = field(default_factory=dict)
    chosen: dict[str, Record] = field(default_factory=dict)
    reasons: dict[str, Reason] = field(default_factory=dict)

    @property
    def fit(self) -> Fit | None:
        return self.earlier.lineage.fit if self.earlier else None

    @property
    def shunned(self) -> list[Loan]:
        return [Loan(char, tuple(part)) for char, choice in self.choices.items() for part in choice.shunned]

    @property
    def new_samples(self) -> list[str]:
        """The character of each sample that the earlier font was made without."""
        before = self.earlier.lineage.samples if self.earlier else {}
        return [c for c, digests in self.samples.items() for d in digests if d not in before.get(c, ())]

    def flagged(self, char: str) -> set[str]:
        """The loans of the makings that the user turned down."""
        return set(map(loans_of, self.choices[char].flagged)) if char in self.choices else set()


def inherit(
    earlier: Earlier | None,
    choices: Choices,
    samples: Sequence[Sample],
    characters: Collection[str],
    options: Options,
) -> Heritage:
    digests = digests_of(samples)
    choices = {char: choice.given(digests.get(char, [])) for char, choice in choices.items()}
    if earlier and any(getattr(earlier.lineage.options, key) != getattr(options, key) for key in AFRESH):
        earlier = None
    held = {char: record_of(each.glyph) for char, each in choices.items() if each.glyph and each.is_held}
    heritage = Heritage(digests, choices, earlier, chosen=held)
    if earlier is None:
        return heritage

    before, altered = earlier.lineage.samples, set(earlier.lineage.altered)
    removed = {char for char, old in before.items() if not set(old) <= set(digests.get(char, ()))}
    shunned = {(char, stroke) for char, strokes in heritage.shunned for stroke in strokes}
    suspects = {char for char, _ in shunned}

    def is_spoilt(char: str, record: Record) -> bool:
        if record.origin == "written":
            return False
        donors = set(record.donors)
        if donors & removed or not donors <= digests.keys() or record.loans[0] in heritage.flagged(char):
            return True
        loans = (loan for form in record.loans for loan in loans_in(form)) if donors & suspects else ()
        return any((donor, stroke) in shunned for donor, strokes in loans for stroke in strokes)

    for char in set(characters) - held.keys():
        record, choice = earlier.records.get(char), choices.get(char)
        if record is None:
            heritage.reasons[char] = "written" if char in digests else "added"
        elif digests.get(char) != before.get(char):
            heritage.reasons[char] = "written" if char in digests else "replaced"
        elif char not in altered and not is_spoilt(char, record):
            heritage.kept[char] = record
        elif char in altered and choice and choice.glyph and not is_spoilt(char, record_of(choice.glyph)):
            heritage.chosen[char] = record_of(choice.glyph)  # the pick or the touch was undone
        else:
            heritage.reasons[char] = "replaced"
    return heritage


def carry_over(
    heritage: Heritage, drawn: Collection[str], fit: Fit, options: Options, reference: Reference
) -> list[FontGlyph]:
    """The finished glyphs of the chosen characters, and of the kept ones that were not `drawn` again."""
    glyphs: list[FontGlyph] = []
    changing = [finished_of(char, heritage.choices[char]) for char in heritage.chosen]
    if earlier := heritage.earlier:
        old = earlier.lineage.options
        same = (old.weight, old.slant, old.spacing) == (options.weight, options.slant, options.spacing)
        for char in heritage.kept.keys() - drawn:
            forms = earlier.glyphs[char]
            if same and len(forms) == form_count(char, len(forms), options, reference):
                glyphs += forms
            else:
                changing.append(Finished([form.outline for form in forms], old.weight, old.slant))
    return glyphs + refinish(changing, fit, options, reference)
