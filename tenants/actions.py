import hashlib
import secrets

from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.urls import reverse

from tenants.errors import Refusal
from tenants.models import ApiKey, Membership, Role, Tenant, User


@transaction.atomic
def create_tenant(slug: str, *, owner: str, name: str = "") -> Membership:
    """Make a tenant, and return its owner's membership."""
    tenant = Tenant(slug=slug, name=name or slug)
    try:
        tenant.clean_fields()
        tenant.save()
    except ValidationError as error:
        raise Refusal("A slug is 1 to 50 letters, digits, '-' or '_', and a name at most 200 characters.") from error
    except IntegrityError as error:
        raise Refusal(f"A tenant named '{slug}' already exists.") from error
    return add_member(tenant, owner, Role.OWNER)


@transaction.atomic
def add_member(tenant: Tenant, email: str, role: Role) -> Membership:
    email = email.strip().lower()
    try:
        validate_email(email)
    except ValidationError as error:
        raise Refusal(f"'{email}' is not an email address.") from error
    user, _ = User.objects.get_or_create(email=email, defaults={"password": make_password(None)})
    membership, created = Membership.objects.get_or_create(tenant=tenant, user=user, defaults={"role": role})
    if not created:
        raise Refusal(f"{email} is already a member of '{tenant.slug}', as {membership.role}.")
    return membership


def create_key(membership: Membership, role: Role) -> str:
    """Make an API key. Only its hash is stored, so this is the one time it can be read."""
    if not Role(membership.role).includes(role):
        raise Refusal(f"A member with the {membership.role} role cannot hold a key with the {role} role.")
    key = f"trail_{secrets.token_urlsafe(32)}"
    ApiKey.objects.create(membership=membership, role=role, prefix=key[:12], digest=key_digest(key))
    return key


def key_digest(key: str) -> str:
    # A key is 256 random bits, so a fast hash is as safe as a slow one.
    return hashlib.sha256(key.encode()).hexdigest()


def sign_in_path(user: User) -> str:
    """A link that signs this user in. Any sign-in ends it, as does PASSWORD_RESET_TIMEOUT."""
    return reverse("sign-in", args=[user.pk, default_token_generator.make_token(user)])
