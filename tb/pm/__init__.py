"""The benches that look inside the plus-minus engine, and the designs that cover its options."""
