"""Reading a host, which changes nothing and needs no driver."""
