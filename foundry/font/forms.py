"""How many forms each character has. The commonest have the most, since a reader meets them side by side."""

from functools import cache
from string import ascii_lowercase, digits

from foundry.core.options import Options, Script
from foundry.reference import Reference

MOST_FORMS = 8  # of any character
# Up to each rank by frequency, a hanzi has so many times `variants` forms. Each form adds about 600 bytes.
TIERS = ((50, 4), (500, 2), (1500, 1))
# The engine makes this many of the commonest characters more than once. More of them cost 3 ms each, and
# differ in their parts, where a deformed form differs only in its shape.
REMADE = 500
# These often stand twice, as in 谢谢, so they count among the commonest.
DOUBLED = (
    "谢爸妈哥姐弟妹爷奶宝哈星慢叔姑舅婆娃呵嘿嘻哼啦乖拜仅渐刚悄偷轻默静匆纷紧深稍偏恰隐"
    "謝媽爺寶僅漸剛輕靜紛緊隱"
)
# The ranks that signs count as. Dashes and dots have one form, since two of them make one line.
SIGN_RANKS = {
    **dict.fromkeys("，。", 0),
    **dict.fromkeys("、：；！？“”,." + digits + ascii_lowercase, REMADE - 1),
    **dict.fromkeys("（）《》「」()+-=×ABCDEFGHIJKLMNOPQRSTUVWXYZ", REMADE),
}


@cache
def _ranks(script: Script, reference: Reference) -> dict[str, int]:
    ranks = {char: rank for rank, char in enumerate(reference.by_frequency(script)[: TIERS[-1][0]])}
    return ranks | {char: min(ranks.get(char, REMADE), REMADE - 1) for char in DOUBLED} | SIGN_RANKS


def forms_wanted(char: str, options: Options, reference: Reference) -> int:
    """How many different makings of an unwritten character the engine should draw."""
    return options.variants if _ranks(options.script, reference).get(char, REMADE) < REMADE else 1


def form_count(char: str, given: int, options: Options, reference: Reference) -> int:
    """How many forms the font has of a character of which `given` were written or made."""
    if options.variants == 1:
        return 1
    rank = _ranks(options.script, reference).get(char)
    times = 0 if rank is None else next(times for limit, times in TIERS if rank < limit)
    times = max(times, char in options.also)  # most often a name, which comes again and again
    return min(max(given, times * options.variants), MOST_FORMS)
