package bt

import (
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

const formatAttribute = "BTCPP_format"

// checkRoots warns of what BehaviorTree.CPP passes over in silence in the <root> of each file.
func (c *checker) checkRoots() {
	if c.building {
		return
	}
	for _, root := range slices.Concat([]*btxml.Element{c.doc.Root}, c.doc.Included) {
		c.checkFormat(root)
		for _, attr := range root.Attrs {
			if closest, ok := diag.Suggest(attr.Name, []string{formatAttribute, "main_tree_to_execute"}); ok {
				c.report.warnf(attr.Pos, "the attribute %q is ignored: did you mean %q?", attr.Name, closest)
			}
		}
		tags := []string{"BehaviorTree", "TreeNodesModel", "include"}
		for _, e := range root.Children {
			if !slices.Contains(tags, e.Tag) {
				c.report.warnf(e.Pos, "<%s> is ignored in <root>%s", e.Tag, c.report.suggest(e.Tag, slices.Values(tags)))
			}
		}
	}
}

func (c *checker) checkFormat(root *btxml.Element) {
	attr, present := root.Attr(formatAttribute)
	switch named := Format(btxml.FormatOf(root)); {
	case !present, named == c.dialect.format, c.options.Format != 0:
	case named == c.dialect.format.Other() && root == c.doc.Root:
		c.report.warnf(attr.Pos, "this file is labelled %d, but is read as format %d, which it is written for: correct the label", named, c.dialect.format)
	case named == c.dialect.format.Other():
		c.report.warnf(attr.Pos, "this file is read as format %d, like %s, which includes it", c.dialect.format, c.doc.Root.Pos.File)
	default:
		c.report.warnf(attr.Pos, "%s is %q, not 3 or 4: the file is read as format %d", attr.Name, attr.Value, c.dialect.format)
	}
}
