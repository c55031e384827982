import pytest

from dynatlas.size_lists import Event, read_events, read_sizes


def steps(path):
    return [event._replace(line=0) for event in read_events(path)]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "list.txt").write_bytes(text.encode(encoding))
        return tmp_path / "list.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "64 32\n8 1024\n",
        "\ufeff64,32\r\n\r\n8,1024",
        "64;32;\r8;1024;\r;;\r",
        "# sizes, in px\n  64\t32\n8\t1024  \n",
        "64x32\n8 \N{MULTIPLICATION SIGN} 1024 px\n",
        "64.0, 32.0\n8px, 1024px\n",
        "My sprites\n\n64 32\n8 1024\n",
        "Export 2024\nHeight (px);Width (px)\n32;64,0\n1024;8\n",
        "# w h\n64 32\n8 1024\n",
        "sep=;\nw;h\n64;32\nw;h\n8;1024\n",
        ",x,y,w,h\n0,5,5,64,32\n1,9,9,8,1024\n",
        "6.400000000000000000e+01 3.2E+01\n8.000000 1.024e+03\n",
        "name,w,h\na,64,32\nb,8,1024\nTotal,72,1056\n",
        "#,width,height\n1,64,32\n2,8,1024\n",
    ],
)
def test_a_list_as_people_save_it(saved, text):
    assert read_sizes(saved(text))[1].tolist() == [[64, 32], [8, 1024]]
    assert [event.size for event in read_events(saved(text))] == [(64, 32), (8, 1024)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("big hero.png 1 2\nadd 1 2\n\n1 2", ["big hero.png", "add", "line 4"]),
        ("1 2 a\n1x2 b\nx 1 2", ["a", "b", "x"]),
        ('"a, b",1,2\n16x16,1,2', ["a, b", "16x16"]),
        ("id,width,height,name\n1,1,2,7\n2,1,2,7", ["7", "7 (line 3)"]),
        ("name,w,h,count\na,1,2,2\nb,1,2,", ["a #1", "a #2", "b"]),
    ],
)
def test_names(saved, text, names):
    assert read_sizes(saved(text))[0] == names
    assert [event.name for event in read_events(saved(text))] == names


@pytest.mark.parametrize(
    "text",
    [
        "add my hero 4 5\nframe\nlabel 7 6x7\nuse my hero\nremove 7\nscene\n",
        "op,name,w,h\nADD,my hero,4,5\nframe,,,\nlabel,7,6,7\nuse,my hero,,\nremove,7,,\nscene,,,",
    ],
)
def test_a_trace_of_actions(saved, text):
    assert steps(saved(text)) == [
        Event("add", "my hero", (4, 5)),
        Event("frame"),
        Event("label", "7", (6, 7)),
        Event("use", "my hero"),
        Event("remove", "7"),
        Event("scene"),
    ]


@pytest.mark.parametrize("header", ["", "frame id width height\n"])
def test_a_trace_of_frames(saved, header):
    first, second = Event("add", "0", (4, 5)), Event("add", "1", (6, 7))
    events = steps(saved(header + "3 0 4 5\n3 1 6 7\n4 0 4 5\n"))
    assert events == [first, second, Event("frame"), first]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no sizes"),
        ("width,height\n", "no sizes"),
        ("12\n3 4\n", "line 1"),
        ("hero 12\n3 4\n", "line 1"),
        ("3 4\nwords\n", "line 2"),
        ("3 4\n0 4\n", "line 2: width"),
        ("3 4\n3 4.5\n", "line 2: height.*4.5"),
        ("3;4\n1.000;4\n", "line 2: width.*1.000"),
        ("3 4\n3 4\n1,024 4\n", "line 3: width.*1,024"),
        ("w,h\n1,024,4\n", "line 2.*header"),
        ("1 2 3\n", "line 1.*header"),
        ("9 9 3 4\n0 0 3 4\n", "line 2.*header"),
        ("add a 1 2\nadd b 1 2\nload c 1 2\n", "line 3.*load"),
        ("add a 1\n", "line 1.*add NAME WIDTH HEIGHT"),
        ("w,h,count\n1,1,999999999\n", "line 2: count"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(saved, text, words):
    with pytest.raises(ValueError, match=f"list.txt: .*{words}"):
        read_events(saved(text))


def test_another_encoding_is_named(saved):
    with pytest.raises(ValueError, match="UTF-8"):
        read_sizes(saved("64 32", "utf-16"))
