"""From a user's file or frame to a Dataset: reading, roles, preparation and the report."""
