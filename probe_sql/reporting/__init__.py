"""`report`: facts from the engine, charts of the facts, and one page that holds both."""
