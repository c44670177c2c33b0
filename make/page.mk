# Opens the page of --plot in a headless browser.
CHROMIUM = chromium

.PHONY: test-page

test-page:
	ASCFAST_CHROMIUM='$(CHROMIUM)' go test -tags '$(DYNAMIC_TAGS)' -count 1 -run InBrowser ./explore
