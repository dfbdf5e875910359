"""Examining a host and its Python environments for every fault, with no root."""
