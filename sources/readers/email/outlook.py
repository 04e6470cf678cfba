"""Outlook's .msg files, each of which is made into an ordinary message and read as one."""

from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from email.utils import format_datetime
from io import BytesIO

import compressed_rtf
from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment
from oxmsg.domain import constants as ids
from oxmsg.storage import Storage, Stream

from sources.document import Document, Unreadable, damaged_as
from sources.readers import email
from sources.readers.decoding import decode
from sources.readers.options import Options
from sources.readers.rtf.wrapped import wrapped_html
from sources.readers.spans import clean

_TO, _CC = 1, 2  # Those who got a blind copy are left out, as in the message that was sent.
_PROPERTIES = "__properties_version1.0"
_INNER_MESSAGE = "__substg1.0_3701000D"
_INNER_HEADER_LACKS = 8  # bytes, beside that of a message in a file of its own
# Outlook has names with commas, and Exchange has addresses without an "@", which a parser of addresses would cut up.
_AS_WRITTEN = HeaderRegistry(use_default_map=False)


def read(data: bytes, options: Options) -> Document:
    with damaged_as("Outlook"), OleFileIO(BytesIO(data)) as container:
        message = _as_mime(Storage.from_ole(container), options)
    return email.read_message(message, options)


def _as_mime(storage: Storage, options: Options) -> EmailMessage:
    outlook, message = Message(storage), EmailMessage()
    if outlook.message_class.lower() == "ipm.note.smime":
        raise Unreadable(email.ENCRYPTED)
    _set_body(outlook, message)
    for part in storage.iter_attachment_storages():
        _attach(part, message, options)
    for name, value in _headers(outlook).items():
        if value := clean(value):
            message.set_raw(name, _AS_WRITTEN(name, value))
    return message


def _headers(outlook: Message) -> dict[str, str]:
    text = outlook.properties.str_prop_value
    sent_as = {name.lower(): value for name, value in outlook.message_headers.items()}
    sent_on = outlook.sent_date or outlook.properties.date_prop_value(ids.PID_MESSAGE_DELIVERY_TIME)

    def recipients(kind: int) -> str:
        chosen = (each for each in outlook.recipients if each.properties.int_prop_value(ids.PID_RECIPIENT_TYPE) == kind)
        return ", ".join(_person(each.name, each.email_address) for each in chosen)

    return {
        "Subject": outlook.subject,
        "From": _person(
            text(ids.PID_SENDER_NAME), text(ids.PID_SENDER_SMTP_ADDRESS) or text(ids.PID_SENDER_EMAIL_ADDRESS)
        )
        or sent_as.get("from", ""),
        "To": recipients(_TO) or text(ids.PID_DISPLAY_TO) or "",
        "Cc": recipients(_CC) or text(ids.PID_DISPLAY_CC) or "",
        # The header has the sender's own time of day.
        "Date": sent_as.get("date") or (format_datetime(sent_on) if sent_on else ""),
        "In-Reply-To": text(ids.PID_IN_REPLY_TO_ID) or sent_as.get("in-reply-to", ""),
    }


def _person(name: str | None, address: str | None) -> str:
    name, address = clean(name or "").strip("'"), clean(address or "")
    if "@" not in address or address == name:
        return name
    return f"{name} <{address}>" if name else address


def _set_body(outlook: Message, message: EmailMessage) -> None:
    """The plain text is the last resort, since it has lost tables and what is struck out."""
    properties = outlook.properties
    if page := properties.binary_prop_value(ids.PID_HTML):
        message.set_content(decode(page, properties.body_encoding), "html")
    elif source := properties.str_prop_value(ids.PID_BODY_HTML):
        message.set_content(source, "html")
    elif not (packed := properties.binary_prop_value(ids.PID_RTF_COMPRESSED)):
        message.set_content(outlook.body or "")
    elif source := wrapped_html(rich := compressed_rtf.decompress(packed)):
        message.set_content(source, "html")
    elif rb"\fromtext" in rich[:200] and outlook.body:
        message.set_content(outlook.body)
    else:
        message.set_content(rich, "text", "rtf")


def _attach(storage: Storage, message: EmailMessage, options: Options) -> None:
    attachment = Attachment(storage)
    text = attachment.properties.str_prop_value
    name = clean(attachment.file_name or text(ids.PID_ATTACH_FILENAME) or text(ids.PID_DISPLAY_NAME) or "")
    kind = (attachment.mime_type or "").lower()
    inner = next((each for each in storage.storages if each.name == _INNER_MESSAGE), None)
    if inner and any(stream.name == _PROPERTIES for stream in inner.streams):
        name = f"{name.removesuffix('.eml') or 'message'}.eml"
        message.add_attachment(_as_mime(_standing_alone(inner), options.inside()), filename=name)
    elif kind == "multipart/signed":  # A signed message keeps its body and its attachments in here.
        message.add_attachment(attachment.file_bytes or b"", "application", "octet-stream", filename="signed.eml")
    elif not (kind.startswith("image/") and text(ids.PID_ATTACH_CONTENT_ID)):  # the others are logos, mostly
        message.add_attachment(attachment.file_bytes or b"", "application", "octet-stream", filename=name)


def _standing_alone(inner: Storage) -> Storage:
    padding = bytes(_INNER_HEADER_LACKS)
    streams = (Stream(each.path, padding + each.bytes_) if each.name == _PROPERTIES else each for each in inner.streams)
    return Storage(inner.path, tuple(streams), inner.storages)
