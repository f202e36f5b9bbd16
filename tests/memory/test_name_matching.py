import unicodedata

import pytest

from memory.corrections import corrector
from memory.name_matching import NameChange


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("Will", "Wyll", "A guide called Will is here. Will nods.", "A guide called Wyll is here. Wyll nods."),
        ("Will", "Wyll", "Will, wait! Will you help, Will?", "Wyll, wait! Will you help, Wyll?"),
        (
            "Will",
            "Wyll",
            'I ask, "Will Ann come?" Will slowly unties it.',
            'I ask, "Will Ann come?" Wyll slowly unties it.',
        ),
        ("Mark", "Marc", "Mark my words. Mark's boat sank.", "Mark my words. Marc's boat sank."),
        ("May", "Mae", "May I? We met May in May.", "May I? We met Mae in May."),
        ("Rose", "Roz", "Rose petals fall. Rose carries one.", "Rose petals fall. Roz carries one."),
        ("Hope", "Hopi", "Hope is all we have. Hope smiles.", "Hope is all we have. Hopi smiles."),
        ("Grace", "Gráinne", "Yes, Your Grace. Aunt Grace left.", "Yes, Your Grace. Aunt Gráinne left."),
        ("Hunter", "Huw", "I cast Hunter's Mark on Hunter.", "I cast Hunter's Mark on Huw."),
        ("Bill", "Bob", "Bill me later. Bill was here.", "Bill me later. Bob was here."),
        ("Ida", "Eve", "_Ida_ and ida_b and Ida_b", "_Eve_ and ida_b and Ida_b"),
        ("Zoë", "Zoe", unicodedata.normalize("NFD", "Ask Zoë."), "Ask Zoe."),
        ("Jose", "Pepe", unicodedata.normalize("NFD", "Jose, José"), unicodedata.normalize("NFD", "Pepe, José")),
        ("राम", "श्याम", "राम ने रामू को रामायण दी, आराम से", "श्याम ने रामू को रामायण दी, आराम से"),
        ("सीता", "गीता", "सीता और सीताराम", "गीता और सीताराम"),
        ("张伟", "王强", "我跟张伟说，张伟不来。主张伟大。", "我跟王强说，王强不来。主张伟大。"),
        ("Ida", "Eve", "我问Ida在哪里", "我问Eve在哪里"),
        ("太郎", "次郎", "太郎は桃太郎と太郎さんを見た", "次郎は桃太郎と次郎さんを見た"),
        ("アン", "メグ", "アンはアンナとアンーを見た", "メグはアンナとアンーを見た"),
        ("철수", "민준", "철수가 철수에게는 철수를, 군대는 철수했다", "민준이 민준에게는 민준을, 군대는 철수했다"),
        ("민준", "철수", "민준은 민준이가 민준과", "철수는 철수가 철수와"),
        ("Иван", "Пётр", "Иван и Иванов", "Пётр и Иванов"),
        ("Вера", "Нина", "Вера спасает. Это Вера.", "Вера спасает. Это Нина."),
        ("ليلى", "سلمى", "أرى لَيْلى وليلى", "أرى سلمى وسلمى"),
        ("مهر", "ماه", "مهر و مهر\u200cناز", "ماه و مهر\u200cناز"),
        ("สมชาย", "สมศักดิ์", "ฉันถามสมชายว่าไปไหน", "ฉันถามสมศักดิ์ว่าไปไหน"),
        ("นก", "ปลา", "นก แนก นกี", "ปลา แนก นกี"),
    ],
)
def test_only_the_sure_places_change_now_and_in_later_sessions(old, new, before, after):
    assert NameChange.typed(old, new).apply(before) == after
    assert corrector({old: new})(before) == after


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("Will", "Wyll", "Will!", "Wyll!"),
        ("Наталья", "Дарья", "Я вижу Наталью.", "Я вижу Дарью."),
        ("Иван Грозный", "Борис Мудрый", "Иду к Ивану Грозному", "Иду к Борису Мудрому"),
        ("철수", "민수", "김철수가 왔다", "김민수가 왔다"),
        ("张伟", "王强", "张伟皱眉", "王强皱眉"),
        ("علي", "عمر", "أنا وعلي", "أنا وعمر"),
    ],
)
def test_a_doubtful_place_changes_once_it_is_accepted(old, new, before, after):
    change = NameChange.typed(old, new)
    (place,) = change.places(before)
    assert change.apply(before) == before
    assert change.apply(before, {place.key}) == after


def test_one_answer_settles_a_sentence_and_its_quotations():
    change = NameChange.typed("Will", "Wyll")
    texts = ["Look. Will the boatman waves.", "GM: Will the boatman waves.", "Ida: “Will the boatman waves.”"]
    assert len({place.key for text in texts for place in change.places(text)}) == 1
