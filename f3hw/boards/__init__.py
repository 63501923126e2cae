"""Bitstreams for development boards, and the client that talks to them."""
