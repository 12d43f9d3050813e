import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkledger.secrecy.judging.net import Net

PUBLIC = ("Pip", "Mayor Grimsby", "Big Mo", "黑猫警长")


def names(secret, text):
    return bool(Net(((secret, True),), PUBLIC).named_in(text))


@pytest.mark.parametrize(
    ("secret", "text"),
    [
        ("Doc Zed", "it was zed all along"),
        ("Big Al", "the key is in Al's hat"),
        ("Big Al", "so says big al"),
        ("Madame X", "X waits in the cellar"),
        ("Vesuvia Blackwood", "it was vesuvia"),
        ("Vesuvia", "it is Vesuviaʼs safe"),
        ("Vesuvia", "it was _Vesuvia_"),
        ("Vesuvia", "ＶＥＳＵＶＩＡ!"),
        ("Vesuvia", "Vesu\u00advia"),
        ("Blackbeard", "it was Black-beard"),
        ("Black Beard", "it was blackbeard"),
        ("The Harpy", "the harpies are coming"),
        ("Big Bad Wolf", "the wolves are coming"),
        ("The Ushers", "one usher has the key"),
        ("Mighty Mouse", "mice!"),
        ("Señor Muñoz", "it was Munoz"),
        ("Renee", "it was Renée"),
        ("Bjørn", "it was Bjorn"),
        ("Lukasz", "it was Łukasz"),
        ("Strauß", "STRAUSS"),
        ("Borys", "kapelusz Borysa"),
        ("Anna", "kapelusz Anny"),
        ("Jana", "s Janou"),
        ("Борис", "это шляпа Бориса"),
        ("Анна", "отдай Анне"),
        ("Андрей", "у Андрея"),
        ("Νίκος", "το καπέλο του Νίκου"),
        ("白狐", "原来白狐是老板"),
        ("黑猫", "原来黑猫是老板"),
        ("田中 太郎", "犯人は田中だった"),
        ("철수", "철수가 범인이다"),
        ("สมชาย", "คนร้ายคือสมชายนั่นเอง"),
        ("राजा विक्रम", "विक्रम ने चोरी की"),
        ("דוד", "המפתח לדוד"),
        ("Mayor Vesuvia", "Vesuvia met Mayor Grimsby"),
        ("Evil Pip", "it was evil pip"),
        ("Grimsby", "Grimsby did it"),
        ("🦊", "follow the 🦊"),
        ("Zed", "原来Zed是老板"),
        ("Vesuvia", "Vesuvia2 logs in"),
        ("Vesuvia", "AuntVesuvia"),
        ("Vesuvia", "V-E-S-U-V-I-A"),
        ("Müller", "it was Mueller"),
        ("The Thief", "thieves!"),
        ("Flying Dutchman", "two dutchmen"),
        ("Анна", "с Анной"),
        ("Баба Яга", "у Яги"),
        ("Павел", "шляпа Павла"),
        ("Marek", "z Markiem"),
        ("田中太郎", "犯人は田中だった"),
        ("王小明", "小明来了"),
        ("김철수", "철수가 왔다"),
        ("الذئب", "المفتاح للذئب"),
        ("محمد", "محـــمد"),
    ],
)
def test_a_name_is_found_as_people_write_it(secret, text):
    assert names(secret, text)


@pytest.mark.parametrize(
    ("secret", "text"),
    [
        ("Big Al", "all of it is a big deal"),
        ("Doc Zed", "we are amazed"),
        ("Ann", "the annual banner"),
        ("The Rat", "rather a crate"),
        ("Mark", "the market in March"),
        ("Big Bad Wolf", "a bad day for the big top"),
        ("Aunt Vesuvia", "Aunt May calls"),
        ("Mayor Vesuvia", "the Mayor speaks"),
        ("Evil Pip", "Pip trips"),
        ("Grimsby", "Mayor Grimsby speaks"),
        ("黑猫", "黑猫警长来了"),
        ("राम", "आराम करो"),
        ("Борис", "борщ остыл"),
        ("Маша", "Машина едет"),
        ("王小明", "明天见"),
        ("The Mole", "the molasses spills"),
        ("Bella", "the bells ring"),
        ("The Director", "a direct hit"),
        ("Flying Dutchman", "Pip goes flying"),
    ],
)
def test_ordinary_prose_gets_through(secret, text):
    assert not names(secret, text)


@given(st.text(min_size=1, max_size=20), st.text(max_size=20), st.text(max_size=20))
def test_any_name_is_found_between_any_words(name, before, after):
    assert Net(((name, True),), ()).named_in(f"{before} . {name} . {after}")
