"""How English shows that a noun phrase names someone who can act, and not a thing."""

from sources.language.english.cases import PARTY_LABELS
from sources.language.english.grammar import ROLES
from sources.language.english.lists import word_set

ADDRESSED = word_set("you we")
PEOPLE = (
    ROLES
    | PARTY_LABELS
    | word_set(
        "admin adult agent anybody anyone applicant apprentice assistant attendant author candidate carer chef child "
        "children cleaner clerk colleague cook courier deputy driver engineer everybody everyone guard guest head host "
        "human individual intern lead leader lifeguard medic member midwife midwives nobody official operative "
        "operator parent participant partner patient people person personnel pilot porter professional public pupil "
        "recipient representative resident someone staff steward student surgeon teacher user visitor volunteer "
        "warden worker"
    )
)
BODIES = word_set(
    "agency authority business charity company council crew department desk division firm government group "
    "leadership management office organisation organization panel team trust workforce"
)
# Most nouns with these endings name people. The commonest that do not are listed after them.
PERSON_ENDINGS = ("er", "or", "ist", "ian", "ee", "man", "men")
THINGS_WITH_THOSE_ENDINGS = word_set(
    "answer banner barrier behavior blender boiler browser burner butter chapter checklist chiller cluster coffee "
    "color compressor computer container conveyor cooler corridor counter cover cylinder detector dishwasher dispenser "
    "door dryer error extinguisher factor fee filter floor folder freezer generator guarantee header heater identifier "
    "incubator indicator ladder layer letter list locker marker matter meter mixer monitor motor number offer order "
    "paper parameter powder power printer refrigerator register reminder router scanner sensor server specimen "
    "sticker tanker thermometer trailer transfer ventilator voucher waiver water"
)

# After "must", what only a person or a body does, and what a thing does as well.
DEEDS = word_set(
    "advise agree appoint approve ask assess attend authorise authorize consult contact decide declare inform inspect "
    "investigate notify obtain pay review sign submit supervise tell train wear"
)
STATES = word_set(
    "address allow appear bear carry come comply conform cover display exceed fit go happen have hold last match meet "
    "operate reach run show stand state stay support weigh work"
)

# What stands before a clause's subject, between it and "must", and after the noun that heads it.
BEFORE_A_SUBJECT = word_set("also although and because but however if or otherwise so then unless when where while")
BEFORE_A_MODAL = word_set(
    "alone also always d didn doesn don even ever just ll might never not often re still t then won"
)
AFTER_A_HEAD = word_set("that which who whose")
