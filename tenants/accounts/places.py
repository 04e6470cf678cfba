"""The time zones and locales that an organisation chooses from."""

from functools import cache
from zoneinfo import available_timezones

Choices = list[tuple[str, str]]


@cache
def time_zones() -> Choices:
    names = sorted(available_timezones() - {"Factory", "localtime"})
    return [("", "Choose one"), *((name, name.replace("_", " ")) for name in names)]


@cache
def locales() -> Choices:
    """A language with its country, since the language alone does not settle what 03/04/2025 means."""
    from babel import Locale, localedata

    english, named = Locale("en"), {}
    for identifier in localedata.locale_identifiers():
        language, territory = identifier.partition("_")[0], identifier.rpartition("_")[2]
        if language in english.languages and territory in english.territories:
            named[f"{language}-{territory}"] = f"{english.languages[language]} ({english.territories[territory]})"
    return [("", "Not sure, or several"), *sorted(named.items(), key=lambda choice: choice[1])]
