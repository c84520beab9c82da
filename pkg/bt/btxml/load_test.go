package btxml_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

func file(content string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("<root>" + content + "</root>")}
}

func treeIDs(doc *btxml.Document) []string {
	var ids []string
	for _, tree := range doc.Trees {
		ids = append(ids, tree.Value("ID"))
	}
	return ids
}

func TestRootAttributes(t *testing.T) {
	for written, want := range map[string]int{"4": 4, "3": 3, "4.0": 4, "": 0, "four": 0} {
		doc := parse(t, `<root main_tree_to_execute="Main" BTCPP_format="`+written+`"/>`)
		assert.Equal(t, want, doc.Format, written)
		assert.Equal(t, "Main", doc.Main)
	}
}

func TestIncludesComeFirstAndAreRelativeToTheirFile(t *testing.T) {
	files := fstest.MapFS{
		"main.xml":  file(`<BehaviorTree ID="Main"/><include path="lib/a.xml"/>`),
		"lib/a.xml": file(`<include path="b.xml"/><include path="../c.xml"/><BehaviorTree ID="A"/>`),
		"lib/b.xml": file(`<BehaviorTree ID="B"/>`),
		"c.xml":     file(`<BehaviorTree ID="C"/>`),
	}
	doc, err := btxml.ReadFile("main.xml", btxml.Options{FS: files})
	require.NoError(t, err)
	assert.Equal(t, []string{"B", "C", "A", "Main"}, treeIDs(doc))
	assert.Equal(t, "lib/b.xml:1:7", doc.Trees[0].Pos.String())

	assert.False(t, doc.Changed())
	files["c.xml"] = file(`<BehaviorTree ID="D"/>`)
	assert.True(t, doc.Changed())
	delete(files, "c.xml")
	assert.True(t, doc.Changed())
}

func TestEveryBadIncludeIsReported(t *testing.T) {
	t.Setenv("AMENT_PREFIX_PATH", "")
	doc, err := btxml.ReadFile("main.xml", btxml.Options{FS: fstest.MapFS{
		"main.xml": file(`
<include/>
<include path="gone.xml"/>
<include path="loop.xml"/>
<include path="notes.txt"/>
<include path="a.xml" ros_pkg="absent"/>
<BehaviorTree ID="Main"/>`),
		"loop.xml":  file(`<include path="main.xml"/>`),
		"notes.txt": {Data: []byte("private")},
	}})
	require.EqualError(t, err, `loop.xml:1:7: recursive include: main.xml includes loop.xml includes main.xml
main.xml:2:1: <include> needs a path attribute
main.xml:3:1: cannot include gone.xml: file does not exist
main.xml:6:1: cannot include a.xml: the ROS package "absent" is not in AMENT_PREFIX_PATH; source its workspace
notes.txt:1:1: not a behavior tree: expected well-formed XML with <BehaviorTree> elements inside <root>`)
	assert.Equal(t, []string{"Main"}, treeIDs(doc))
}

func TestIncludesThatMultiplyAreCutShort(t *testing.T) {
	files := fstest.MapFS{"40": file("")}
	for i := range 40 {
		files[fmt.Sprint(i)] = file(strings.Repeat(fmt.Sprintf(`<include path="%d"/>`, i+1), 2))
	}
	_, err := btxml.ReadFile("0", btxml.Options{FS: files})
	require.ErrorContains(t, err, "too many includes: the limit is 1000 files")
	assert.NotContains(t, err.Error(), "\n")
}

func TestIncludeFromAPackage(t *testing.T) {
	prefix := t.TempDir()
	require.NoError(t, os.CopyFS(prefix, fstest.MapFS{
		"share/ament_index/resource_index/packages/robot": {},
		"share/robot/trees/dock.xml":                      file(`<BehaviorTree ID="Dock"/>`),
	}))
	t.Setenv("AMENT_PREFIX_PATH", t.TempDir()+":"+prefix)
	absolute := filepath.Join(prefix, "share/robot/trees/dock.xml")
	doc := parse(t, `<root><include ros_pkg="robot" path="trees/dock.xml"/><include ros_pkg="ignored" path="`+absolute+`"/></root>`)
	assert.Equal(t, []string{"Dock", "Dock"}, treeIDs(doc))
}

func TestReadFileRefusesAFolder(t *testing.T) {
	dir := t.TempDir()
	doc, err := btxml.ReadFile(dir, btxml.Options{})
	require.EqualError(t, err, dir+": not a regular file: it is a folder")
	assert.Nil(t, doc)
}
