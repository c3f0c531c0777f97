// Package browser tests the HTML report in headless Chromium. Run it with `make browser`.
package browser
