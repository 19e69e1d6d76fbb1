"""What the sheets say to the writer. Every character here must be one that `lettering` can draw."""

from foundry.core.options import Script

TITLE = "手写字稿"
INSTRUCTIONS = (
    "用同一支深色笔，照平常的样子，把每格左上方的字写在格内。写错了就涂掉，以后再补。"
    "拍照时放平纸张，拍全上下两条黑色码。",
    "With one dark pen, write each character in the box below it, as you usually do. "
    "Scribble out mistakes. Photograph the whole page, flat.",
)
LICENCE = (
    "许可：字体用到文鼎楷体的笔画数据。自己可以随意使用；"
    "若把字体文件给别人，须附上文鼎公众授权书和修改说明，并允许他人自由复制、修改。",
    "Licence: your font builds on Arphic's stroke data. Use it as you like. "
    "If you pass the font file on, it must carry the Arphic Public License",
    "and a notice of change (both are inside it), and stay freely available for anyone to copy and change.",
)
ADVICE = (
    "写完前两页就能做出一套字体，写得越多越像你。空着的格子没有关系；重写的一页会替换原来的。",
    "The first two pages already make a font, and each further page makes it more like you. "
    "Empty boxes do no harm.",
)
ADVICE_FOR_OWN_LIST = (
    "空着的格子没有关系；重写的一页会替换原来的。",
    "Empty boxes do no harm. A page that you write again replaces the earlier one.",
)

_NAMES = {
    "，": "逗号 comma", "。": "句号 full stop", "、": "顿号 pause", "—": "破折号 dash",
    "…": "三个点 3 dots", "·": "间隔号 mid dot", "￥": "人民币 yuan", "-": "连字符 hyphen",
    "_": "下划线 low line", "|": "竖线 bar", "`": "反引号 backtick",
    **dict.fromkeys("“‘", "前引号 opening"),
    **dict.fromkeys("”’", "后引号 closing"),
    **dict.fromkeys("'\"", "直引号 straight"),
    **dict.fromkeys("；：？！（）～", "中文 Chinese"),
    **dict.fromkeys(".,:;!?()~", "英文 Latin"),
}  # fmt: skip


# Each simplified form in the words above, and then its traditional one.
_FORMS = (
    "写寫笔筆样樣内內错錯涂塗后後补補时時纸紙张張两兩条條码碼许許体體画畫数數据據随隨给給别別须須众眾"
    "权權书書说說并並复複制製页頁着著没沒关關系係会會换換来來号號顿頓个個点點间間币幣连連划劃线線竖豎"
)
_TRADITIONAL = str.maketrans(_FORMS[::2], _FORMS[1::2])


def in_script(text: str, script: Script) -> str:
    return text.translate(_TRADITIONAL) if script == "traditional" else text


def page_count(page: int, pages: int) -> str:
    return f"第 {page} 页，共 {pages} 页   Page {page} of {pages}"


def sign_name(char: str) -> str:
    """A Chinese and an English word beside a sign that could be taken for another, such as 0, O and o."""
    if char.isascii() and char.isalnum():
        return "数字 digit" if char.isdigit() else "大写 capital" if char.isupper() else "小写 small"
    return _NAMES.get(char, "")
