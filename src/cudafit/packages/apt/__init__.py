"""apt and dpkg, on Debian and Ubuntu."""
