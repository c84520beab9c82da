// Package browser tests the web view in headless Chromium, which it finds on PATH.
// Without one the tests are skipped, unless BT_NAVIGATOR_NEED_BROWSER is set.
package browser
