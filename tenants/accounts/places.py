"""The time zones and locales that an organisation chooses from."""

from contextlib import suppress
from functools import cache

from babel import Locale, localedata

from tenants.actions import clean_locale, time_zone_names
from tenants.errors import Refusal

Choices = list[tuple[str, str]]


@cache
def time_zones() -> Choices:
    return [("", "Choose one"), *((name, name.replace("_", " ")) for name in time_zone_names())]


@cache
def locales() -> Choices:
    """A language with its country, since the language alone does not settle what 03/04/2025 means."""
    english, named = Locale("en"), {}
    for identifier in localedata.locale_identifiers():
        language, territory = identifier.partition("_")[0], identifier.rpartition("_")[2]
        if language in english.languages and territory in english.territories:
            with suppress(Refusal):  # a few exist only with a script, which a tenant's locale does not hold
                locale = clean_locale(f"{language}-{territory}")
                named[locale] = f"{english.languages[language]} ({english.territories[territory]})"
    return [("", "Not sure, or several"), *sorted(named.items(), key=lambda choice: choice[1])]
