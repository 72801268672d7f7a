from hegemon_kit import run

run(lambda decision: max(decision.legal, key=lambda step: decision.view["ahead"][step - 1]))
