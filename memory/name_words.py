"""The words that tell a name from what only looks like one. A word that is missing here leads to a question."""


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


MONTHS = _listed("january february march april may june july august september october november december")
MODALS = _listed("will may can must shall might")
# These can be the subject of a sentence with no article, as in "Hope fades".
BARE_NOUNS = MONTHS | _listed(
    "hope grace faith joy charity mercy patience prudence constance honor honour justice liberty glory destiny fate "
    "chance luck fortune harmony melody bliss sorrow truth death war peace love time silence courage valor valour dawn "
    "dusk day night summer autumn winter spring rain snow frost thunder lightning smoke mist fog ash fire ice water "
    "wind light shadow darkness amber jade coral ivory silver gold iron steel flint stone clay rust moss ivy holly "
    "heather sage basil rosemary ginger pepper honey candy art blood magic"
)
# Names that are also words, but that the English dictionary does not show to be.
ALSO_WORDS = _listed(
    "red blue grey gray scarlet hazel frank earnest ernest rich young drew won wren fox miles "
    "rosa luz sol paz esperanza dolores mercedes blanca pierre aurore wolf "
    "вера надежда любовь роман лев роза слава лилия мир віра надія любов"
)
# The same, in scripts that have no capitals to tell by.
UNCASED_WORDS = _listed(
    "أمل نور حسن كريم سعيد جميل صباح אור חיים טל גל שיר आशा प्रेम सूरज किरण 하늘 사랑 바다 보람 高山 光明"
)

DETERMINERS = _listed("a an the my your his its our their thy every each any no some another")
BEFORE_A_MONTH = _listed("in of since until till by last next this early late mid during from through before after")
TITLES = _listed("mr mrs ms miss dr doctor sir lady lord king queen captain uncle aunt brother sister old young")
PERSON_VERBS = _listed(
    "says said asks asked tells told replies replied answers answered nods nodded smiles smiled laughs laughed grins "
    "grinned shrugs shrugged sighs sighed frowns frowned whispers whispered shouts shouted mutters muttered looks "
    "looked glances glanced stares stared walks walked steps stepped sits sat waves waved points pointed hands handed "
    "picks picked grabs grabbed kneels knelt leans leaned wants wanted thinks thought knows knew attacks attacked "
    "shakes shook draws drew opens opened enters entered waits waited meets met greets greeted winks winked"
)
IRREGULAR_VERBS = PERSON_VERBS | _listed(
    "is was has had does did isn't wasn't hasn't doesn't didn't can can't cannot could will won't would must should "
    "goes went comes came takes took gives gave sees saw runs ran stands stood holds held keeps kept leaves left makes "
    "made finds found gets got falls fell speaks spoke brings brought builds built hears heard hides hid throws threw "
    "writes wrote sings sang swims swam rides rode puts cuts hits sets lets leads led pays paid sleeps slept wears wore"
)

# What commonly stands next to a name in scripts that are written without spaces.
BEFORE_UNSPACED = tuple(
    _listed(
        "问 問 和 跟 与 與 对 對 给 給 向 把 被 让 讓 叫 是 找 见 見 到 了 着 著 "
        "的 在 为 為 替 帮 幫 请 請 诉 訴 说 說 但 而 "
        "后 後 时 時 看 等 从 從 及 或 は が を に と の も へ で や ら て "
        "กับ ถาม บอก ของ ให้ และ ว่า หา เห็น พบ คุณ ชื่อ ถึง จาก แต่ คือ เรียก"
    )
)
AFTER_UNSPACED = tuple(
    _listed(
        "的 说 說 问 問 是 在 和 跟 与 與 也 都 就 又 还 還 没 沒 不 把 被 给 給 "
        "对 對 向 从 從 了 吗 嗎 呢 吧 啊 会 會 要 想 看 "
        "走 去 来 來 到 拿 打 笑 点 點 摇 搖 站 坐 已 正在 却 卻 回答 告诉 告訴 知道 有 能 可以 先生 小姐 老师 老師 "
        "は が を に と の も へ で や から さん くん ちゃん さま 様 君 殿 氏 "
        "พูด ถาม ตอบ บอก ว่า ไม่ เป็น อยู่ ไป เดิน และ กับ ที่ จะ ได้ ก็ เปิด ยิ้ม ครับ ค่ะ"
    )
)
JAPANESE_HONORIFICS = ("さん", "くん", "ちゃん", "さま", "様", "君")

# Each particle after a vowel, with its form after a consonant.
KOREAN_PAIRS = {
    "는": "은",
    "가": "이",
    "를": "을",
    "와": "과",
    "야": "아",
    "랑": "이랑",
    "로": "으로",
    "라고": "이라고",
}
KOREAN_PARTICLES = _listed("의 에 에게 에게서 한테 한테서 께 께서 도 만 부터 까지 처럼 보다 하고 씨 님 입니다")
DEVANAGARI_ENDINGS = _listed("ने को से का की के जी ला ले चा ची चे लाई")
CYRILLIC_ENDINGS = _listed("а я у ю е и ы і ой ей ом ем ём ою ею ого ому ым им ую ові еві")
ARABIC_AND_HEBREW_PREFIXES = _listed("و ف ب ل ك ول وب فل ו ל ב כ מ ש ול וב ומ של כש")
