# These are the user's text. Make never expands them, and recipes read them from the environment: "$$LABEL".
USERS_TEXT := SUITE DB PDF LABEL TITLE AUTHOR SECTIONS PREFIX DESTDIR

$(foreach name,$(USERS_TEXT),$(eval override $(name) := $$(value $(name))))
export $(USERS_TEXT)
