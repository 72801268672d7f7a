"""Who answers for a seat: a bot in a sandbox, a chess or Go engine, or a person."""
