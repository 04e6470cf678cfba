from tests.sources.readers.helpers import cited, parse, skips, texts

VTT = """WEBVTT

NOTE Not spoken.

intro
00:05.000 --> 00:08.000 align:start
<v.loud Ana Ruiz>The clinic opens
at <b>eight</b> &amp; closes

01:02:03.000 --> 01:02:05.000
<v Ana Ruiz>at six.</v> <v Bo>Thanks.</v>
"""
SRT = """1
00:00:01,000 --> 00:00:02,000
[music]

2
00:00:02,000 --> 00:00:03,500
{\\an8}ANA: Remember this:
<i>doses are checked twice.</i>

3
00:01:04,000 --> 00:01:05,000
- By whom?
- By two nurses.
"""


def test_cues_join_into_turns_that_are_cited_by_time():
    document = parse("a.vtt", VTT)
    assert texts(document) == ["Ana Ruiz: The clinic opens at eight & closes at six.", "Bo: Thanks."]
    assert [cited(document, words) for words in ("clinic", "six")] == ["0:05", "1:02:03"]


def test_subrip_names_speakers_by_labels_and_dashes():
    document = parse("a.srt", SRT.replace("\n", "\r\n"))
    assert texts(document) == ["ANA: Remember this: doses are checked twice.", "By whom?", "By two nurses."]
    assert skips(document) == [("sound", "[music]")]


def test_rolling_captions_are_read_once():
    cues = "00:01.000 --> 00:02.000\n \nwe open<00:01.500><c> at</c>\n\n00:02.000 --> 00:03.000\nwe open at\neight"
    assert texts(parse("a.vtt", f"WEBVTT\n\n{cues}")) == ["we open at eight"]


def test_without_full_stops_a_capital_begins_a_sentence():
    lines = ["We open", "at eight", "Parking is free"]
    cues = "".join(f"00:0{at}.000 --> 00:0{at + 1}.000\n{line}\n\n" for at, line in enumerate(lines))
    assert texts(parse("a.vtt", cues)) == ["We open at eight", "Parking is free"]


def test_a_voice_lasts_to_the_end_of_its_sentence():
    lines = ["<v Ana>We open", "at eight.", "Parking is free."]
    cues = "".join(f"00:0{at}.000 --> 00:0{at + 1}.000\n{line}\n\n" for at, line in enumerate(lines))
    assert texts(parse("a.vtt", cues)) == ["Ana: We open at eight.", "Parking is free."]


def test_empty_lines_may_be_missing_or_doubled():
    cues = "1\n00:00:01,000 --> 00:00:02,000\n\nDial\n2\n00:00:02,000 --> 00:00:03,000\n112\n\n\n3\n"
    assert texts(parse("a.srt", cues + "00:00:03,000 --> 00:00:04,000\nnow.")) == ["Dial 112 now."]
