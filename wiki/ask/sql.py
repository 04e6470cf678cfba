from tenants.sql import rows

__all__ = ["rows"]  # programs may import it from here
