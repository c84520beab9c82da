package btxml

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

var encodingDeclaration = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

// normalize applies the declared encoding and makes every line end a \n. Text that is valid UTF-8 is
// taken as such, as upstream takes it: editors convert a file without touching its declaration.
func normalize(data []byte) string {
	text := string(data)
	if declared := encodingDeclaration.FindStringSubmatch(text); declared != nil && !utf8.ValidString(text) {
		if charset, err := htmlindex.Get(declared[1]); err == nil && !strings.HasPrefix(strings.ToLower(declared[1]), "utf") {
			if decoded, err := charset.NewDecoder().String(text); err == nil {
				text = decoded
			}
		}
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func looksLikeTree(text string) bool {
	return slices.ContainsFunc([]string{"<BehaviorTree", "<TreeNodesModel", "BTCPP_format", "main_tree_to_execute"},
		func(sign string) bool { return strings.Contains(text, sign) })
}

func whyNotATree(text string) string {
	switch {
	case strings.TrimSpace(text) == "":
		return "the file is empty"
	case strings.Contains(text, "\x00"):
		return "not a behavior tree: the file is binary, UTF-32, or UTF-16 without a byte order mark; save it as UTF-8"
	}
	return "not a behavior tree: expected well-formed XML with <BehaviorTree> elements inside <root>"
}
