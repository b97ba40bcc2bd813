"""Class lists as schools save them."""

from datetime import date

import pytest

from notions.formats.faults import BadFile
from notions.formats.tables.roster_file import read_roster
from tests.workbooks import write_xlsx

ZOE_AND_LI = [("Zoé Dupont", ""), ("Li Wei", "")]


@pytest.fixture
def read(tmp_path):
    def read(text, class_name="7A"):
        (path := tmp_path / "list.csv").write_text(text)
        return [(each.name, each.username) for each in read_roster(path, class_name)]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Name\nZoé Dupont\nLi Wei\n",
        "Surname,First_Name,Born\nDupont,Zoé,2014-01-02\nWei,Li,\n",
        "Élèves\n\nNOM;Prénom(s);Né(e) le\nDupont;Zoé;02/01/2014\n;;\nNOM;Prénom(s);Né(e) le\nWei;Li;\nTotal : 2;;\n",
        "Name,Surname\nZoé,Dupont\nLi,Wei\n",
        "Name,First name\nZoé Dupont,Zoé\nLi Wei,Li\n",
        "Élève\tClasse\nZoe\u0301  Dupont\t7 a\nSam Other\t7B\nLi\u00a0Wei\t7A\n",
        "Name;Starts\nZoé Dupont;9:00\nLi Wei;9:00, or 10:30\n",
    ],
)
def test_a_list_is_read_however_the_office_saved_it(read, text):
    assert read(text) == ZOE_AND_LI


def test_usernames_are_folded_and_may_be_left_out(read):
    assert read("Identifiant,Nom\nPETER,Peter Pan\n,Li Wei\nsam,\n") == [
        ("Peter Pan", "peter"),
        ("Li Wei", ""),
        ("", "sam"),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Zoé Dupont\nLi Wei\n", "no column of names"),
        ("Name\n", "lists no student"),
        ("Name,Class\nZoé,8A\nLi,8B\n", "Whose rows join 7A"),
        ("Name,Class\nZoé,7A\nLi,8B\nSam,\n", "row 4: has no class"),
        ("Name,Username\n???,\nLi,li\n1234,\n", "(?s)row 2: .*row 4: “1234” is not a name"),
        ("Name\n" + "Li\n" * 501, "the most for one file is 500"),
    ],
)
def test_a_list_that_cannot_be_used_says_where_and_why(read, text, words):
    with pytest.raises(BadFile, match=words):
        read(text)


def test_a_row_with_a_last_name_alone_is_not_dropped(read):
    assert read("Last name,Username\nDupont,zd\nWei,\n") == [("Dupont", "zd"), ("Wei", "")]


def test_a_workbook_is_read_from_the_sheet_that_has_the_names(tmp_path):
    rows = [["Classe de 5e B"], [], ["Nom", "Prénom", "Né(e) le", "Login"], ["Dupont", "Zoé", date(2014, 1, 2), 1042]]
    (entry,) = read_roster(write_xlsx(tmp_path / "list.xlsx", {"Notes": [["Nothing here"]], "5B": rows}))
    assert (entry.row, entry.name, entry.username) == (4, "Zoé Dupont", "1042")
