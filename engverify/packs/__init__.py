"""Rule packs: what a standard requires, as data. `docs/packs.md` describes the format."""
