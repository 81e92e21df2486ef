.PHONY: catalogue

catalogue: $(BUILD)/mpimend ## rewrite docs/catalogue.md from the rows
	scripts/catalogue $< >docs/catalogue.md
