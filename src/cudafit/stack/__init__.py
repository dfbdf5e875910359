"""The links, snippets and hook by which a stack finds its own libraries, and the login profile."""
