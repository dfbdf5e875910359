"""System packages: the PackageManager interface, and what apt and dnf have in common."""
