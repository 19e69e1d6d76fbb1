"""Which characters a font holds, how common each is, and which ones the sheets ask for."""


def _gb2312() -> str:
    """Rows 16 to 87 of the standard; the last five places of row 55 are empty."""
    codes = ((row, cell) for row in range(16, 88) for cell in range(1, 90 if row == 55 else 95))
    return bytes(0xA0 + number for code in codes for number in code).decode("gb2312")


def _big5_common() -> str:
    """Big5's first level, from A440 to C67E."""
    trails = [*range(0x40, 0x7F), *range(0xA1, 0xFF)]
    codes = [(lead, trail) for lead in range(0xA4, 0xC7) for trail in trails if (lead, trail) <= (0xC6, 0x7E)]
    return bytes(number for code in codes for number in code).decode("big5")


GB2312 = _gb2312()
BIG5_COMMON = _big5_common()
GBK = "".join(map(chr, range(0x4E00, 0x9FA6)))  # its 20,902 unified ideographs

# These three lists are model-chosen. The first two are of characters in given names and surnames.
NAMES = (  # beyond the national standard's 8105
    "囍珮姵瀞媺暐晧暟昰昐旼旲晛暻晳嬅媃妡姀媜嫈孋玧玨琍琁琋琸瑋璿瓅玏玔琹瑈瑠禕祤秝紘綉緁羾舋苪荺萓萭蔆蕓"
    "薾諠錡鍈鏵閎闓雋靑韡頴飈馡髙麃龑龘凃尙峯峩崑崙嶽巖庒彣彥恆慇敻昞朶杺枬栢椥楺樑橒櫂汎汯浤滺澔濬煇煒熲"
    "盃眀睒碩秊苼茡莯蓒衞裿訢頔鋆陞蒨妘"
)
TRADITIONAL_NAMES = (
    "喆堃昇玥珺旻婧淼犇頔翀燊垚囍珮姵瀞暐晧彣峯綉恒邨珏琍瑢璿禕紘脩蒨"
    "鋆錡鍈陞凃温黄涂鄺甯雋芃妘妤昀昕炘汯洺浤淯渼"
)
CANTONESE = (  # and other characters of everyday writing in Hong Kong
    "嘅咗啱嘢唞諗哋啩喐嗰瞓揸嘥啫餸喺嚟佢冇啲咁嘞噉攞唔睇咩乜嚿冚冧咭喎喇嗱嘜噃囉啋嗌噏嚫嚡攰搵揾撳掟揼"
    "摷揈搲抌孭氹氽焗燶煀腍脷膶甴曱睄瞐矇篋糭罅趷踎躝軚閂靚餲騭髀魷齙着裏綫衞説户滙埗鰂劏慳癐窿𨋢𠝹𡃁𠱁𢱕𥄫"
)
# The source of the strokes has these wrong, so they are composed instead.
MISTRACED = (
    "啟兌為偽鎮顛巔瞋癲稅說銳蛻脫閱悅戶剎"  # in another character's form: 為 as 爲, 啟 as 啓
    "芻㐆㐌㐭㐱㒸㓞㝵㠯㡭㣎㳄㿽䍃䜌冎匛厽叀呑啚嘼圤圼寽尗巤巸敄斦旉枼棥殹爯産畐肙蒦虘豙貇隺雐雚"  # half size
)
