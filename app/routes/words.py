"""The page's words in traditional Chinese, converted from the simplified ones as they are asked for."""

import re
from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

WORDS = Path(__file__).parents[1] / "web" / "js" / "words"
CONVERSION = "s2twp"  # Taiwan's forms and also its terms, such as 字型 and 伺服器
# What OpenCC leaves or gets wrong here, mostly where it parts the words otherwise than a reader does.
CORRECTIONS = {"鏈接": "連結", "打印": "列印", "采用": "採用", "高階": "進階", "賬號": "帳號"}

router = APIRouter(include_in_schema=False)


@cache
def traditional_modules() -> dict[str, str]:
    """Each module of words by its file name. Keys and code are ASCII, so only the Chinese changes."""
    from opencc import OpenCC

    converter = OpenCC(CONVERSION)
    missed = re.compile("|".join(CORRECTIONS))
    return {
        path.name: missed.sub(lambda word: CORRECTIONS[word[0]], converter.convert(path.read_text("utf-8")))
        for path in WORDS.glob("*.js")
    }


@router.get("/js/words-traditional/{name}")
def read_traditional_words(name: str) -> Response:
    if name not in traditional_modules():
        raise HTTPException(404)
    return Response(traditional_modules()[name], media_type="text/javascript")
