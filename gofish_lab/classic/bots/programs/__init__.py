"""Bots that are programs, in any language, which read and write lines of JSON."""
