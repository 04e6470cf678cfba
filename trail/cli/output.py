import click
import regex

from sources.language.english.numbers import counted as counted

CONTROL = regex.compile(r"[^\P{Cc}\n\t]|\p{Cs}")


def say(text: str = "", *, err: bool = False) -> None:
    """Print text that may come from a document or a file's name, which must not steer the terminal."""
    click.echo(CONTROL.sub("\ufffd", text), err=err)
