from tenants.bulk import insert

__all__ = ["insert"]  # programs may import it from here
