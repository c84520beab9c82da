package btdraw

import (
	"io"

	"github.com/beevik/etree"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// Palette writes the TreeNodesModel that Groot imports. It leaves out the built-in nodes, which Groot
// has already, and those that a tree cannot use.
func Palette(w io.Writer, manifests []bt.Manifest, format bt.Format) error {
	doc := etree.NewDocument()
	doc.CreateProcInst("xml", `version="1.0" encoding="UTF-8"`)
	root := doc.CreateElement("root")
	if format != bt.Format3 {
		root.CreateAttr("BTCPP_format", "4")
	}
	models := root.CreateElement("TreeNodesModel")
	for _, m := range manifests {
		if !m.Builtin && m.Unavailable == "" {
			AddModel(models, m)
		}
	}
	doc.Indent(2)
	_, err := doc.WriteTo(w)
	return err
}

// AddModel adds one type of node to a TreeNodesModel element.
func AddModel(models *etree.Element, m bt.Manifest) {
	model := models.CreateElement(m.Kind.String())
	model.CreateAttr("ID", diag.Printable(m.ID))
	for _, p := range m.Ports {
		port := model.CreateElement(p.Direction.String() + "_port")
		port.CreateAttr("name", diag.Printable(p.Name))
		if p.Type != "" {
			port.CreateAttr("type", diag.Printable(p.Type))
		}
		if p.HasDefault {
			port.CreateAttr("default", diag.Printable(p.Default))
		}
		if p.Help != "" {
			port.SetText(diag.Printable(oneLine(p.Help)))
		}
	}
}
