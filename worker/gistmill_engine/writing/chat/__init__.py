"""Instruction models, which write the method `written`."""
