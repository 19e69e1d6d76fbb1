"""How many forms each character has. The commonest have the most, since a reader meets them side by side."""

from functools import cache

from foundry.core.options import Options
from foundry.reference.charsets import by_frequency

# The engine makes this many of the commonest characters more than once. More of them cost 3 ms each, and
# differ in their parts, where a deformed form differs only in its shape.
REMADE = 500
MOST_FORMS = 8  # of any character
# These often stand twice, as in 谢谢, so they count among the commonest.
DOUBLED = "谢爸妈哥姐弟妹爷奶宝哈星慢叔姑舅婆娃呵嘿嘻哼啦乖拜仅渐刚悄偷轻默静匆纷紧深稍偏恰隐"


@cache
def _ranks() -> dict[str, int]:
    ranks = {char: rank for rank, char in enumerate(by_frequency())}
    return ranks | {char: min(ranks[char], REMADE - 1) for char in DOUBLED}


def forms_wanted(char: str, options: Options) -> int:
    """How many different makings of an unwritten character the engine should draw."""
    return options.variants if _ranks().get(char, REMADE) < REMADE else 1
