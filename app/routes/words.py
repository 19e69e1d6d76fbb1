"""The page's words in traditional Chinese, converted from the simplified ones as they are asked for."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

WORDS = Path(__file__).parents[1] / "web" / "js" / "words"
CONVERSION = "s2twp"  # Taiwan's forms and also its terms, such as 字型 and 伺服器

router = APIRouter(include_in_schema=False)


@cache
def traditional_modules() -> dict[str, str]:
    """Each module of words by its file name. Keys and code are ASCII, so only the Chinese changes."""
    from opencc import OpenCC

    converter = OpenCC(CONVERSION)
    return {path.name: converter.convert(path.read_text("utf-8")) for path in WORDS.glob("*.js")}


@router.get("/js/words-traditional/{name}")
def read_traditional_words(name: str) -> Response:
    if name not in traditional_modules():
        raise HTTPException(404)
    return Response(traditional_modules()[name], media_type="text/javascript")
