"""English as people speak it: the words of small talk, and the signs that a speaker has something to tell."""

from sources.language.english.calendar import MONTH_NAMES, WEEKDAY_NAMES
from sources.language.english.lists import word_set

# Praise, thanks, feelings and encouragement. A sentence that has no other words tells nothing.
SENTIMENT = word_set(
    """
    absolutely agree amazing appreciate appreciation awesome beautiful believe blast brave brilliant calm
    comfort confidence cool courage cute definitely determination determined dream encourage encouragement enjoy
    exactly excited excitement exciting fantastic favorite favourite feel felt fine fulfilling fun glad good gorgeous
    grateful great happiness happy hard hope hopeful important incredible inspiration inspire journey joy kindness
    love lovely luck lucky meaningful motivate motivation nice passion passionate peace peaceful perfect
    powerful pretty proud really rewarding sad scary special stoked strength strong super support supportive
    sure sweet thank thankful thrilled totally tough true truly wish wonderful worry worth
    """
)
# Words that any remark may use, whatever it is about.
FILLERS = word_set(
    """
    actually ago anyway away back bring brought came chat come day did done get give going gone got gotten guess guy
    happen hear heard help keep kept know knew last lately let life look lot made make matter mean meant mind moment
    need next now people photo pic picture put recently remind said saw say see seen share show soon sound speak spoke
    stay stuff take talk tell thing think thought time today together told took try wait want way week weekend well
    went ya yes yesterday
    """
)
FIRST_PERSON = word_set("i me my mine we us our")
SECOND_PERSON = word_set("you your yours yourself ya")
# A sentence that opens so is the speaker's verdict on what the other has just said.
REACTION = (
    r"(?:that|those|sounds|seems|looks|what an?|so glad|glad|congrats|congratulations|sorry|thanks? (?:you )?for)\b"
)
# It may take back the sentence before it, so the two are never parted.
SECOND_THOUGHTS = (
    r"(?:but|however|actually|wait|no|not|sorry|though|although|unless|if|provided|assuming|only|except|otherwise|instead|correction|"
    r"i mean|just kidding|scratch that|never mind|on second thoughts?)\b"
)
POINTS_BACK = r"(?:it|he|she|they|that|this|these|those|there)\b"

_DAY = "|".join((*WEEKDAY_NAMES, "mon", "tues?", "wed", "thurs?", "fri"))
_MONTH = "|".join(name for name in MONTH_NAMES if name != "may")
_PERIOD = "night|morning|week|weekend|month|quarter|year|spring|summer|autumn|fall|winter"
WHEN = (
    rf"\b(?:yesterday|tomorrow|tonight|today|ago|recently|(?:last|next|this|past) (?:{_PERIOD}|{_DAY})|"
    rf"{'|'.join(WEEKDAY_NAMES)}|(?:in|since|by|of) (?:{_MONTH}|may|(?:19|20)\d\d))\b"
)
_ADVERB = r"(?:(?:just|also|even|finally|actually|already|still|currently|now|recently) )?"
_PAST = (
    r"(?!(?:\w*eed|wanted|loved|liked|enjoyed|realized|realised)\b)\w+ed|became|began|bought|built|chose|found|gave|got|"
    r"had|left|lost|made|met|paid|ran|read|saw|sent|sold|spent|took|went|won|wrote|been|gone|taken"
)
# What the speaker has done, has under way or means to do.
DEED = (
    rf"\b(?:i|we)(?:['’]ve| have)? {_ADVERB}(?:{_PAST})\b(?!['’]t)|"
    rf"\b(?:i['’]m|i am|we['’]re|we are) {_ADVERB}(?!(?:feel|hop|do|try|look|lov|gett|stay)ing)\w+ing\b|"
    rf"\b(?:i|we) (?:plan|intend|will)\b|\bmy (?:goal|plan) is\b"
)
_KIN = "wife|husband|partner|son|daughter|mother|father|mom|mum|dad|brother|sister|grand(?:ma|pa|mother|father)"
# Who the speaker is: their work, home, family and long-standing pursuits.
SELF_DESCRIPTION = (
    r"\bi(?:['’]m| am) (?:(?:an?|the) (?!(?:bit|little|lot|big|huge|same|one)\b)|from |\d|married|single|responsible|"
    r"in charge|based|keen on )|"
    r"\bi (?:work (?:as|at|for|in)|live|was born|grew up|study|teach|lead|manage|own|run)\b|"
    rf"\b(?:i|we)(?: have|['’]ve got) (?:\d+|two|three|four|five) |\bhave (?:my|an?) (?:{_KIN})\b|"
    r"\bmy (?:\w+ ){1,2}as an? |"
    rf"\bmy (?:name is|job is|role is|home ?(?:town|country)|(?:{_KIN}) is)\b|"
    r"\bi(?:['’]ve| have) (?:been|known|lived|worked|had) .{0,40}\b(?:for (?:\w+ ){0,2}years|since (?:i was|\d))"
)
