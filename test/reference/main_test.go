// Package reference_test checks the program against Nav2's own files and trees from other people's robots.
// Those are not in the repository: the tests skip unless BT_NAVIGATOR_REFERENCE names their folder.
package reference_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/bt-navigator/bt_navigator/pkg/app"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// asProgram is the environment variable that turns this test binary into bt_navigator, without a transport.
const asProgram = "BT_NAVIGATOR_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		app.Main(app.Config{NodeSets: []rosaction.NodeSet{nav2.Register}})
	}
	m.Run()
}

// referenceFiles returns the reference files that match a pattern.
func referenceFiles(t *testing.T, pattern string) []string {
	t.Helper()
	folder := os.Getenv("BT_NAVIGATOR_REFERENCE")
	if folder == "" {
		t.Skip("BT_NAVIGATOR_REFERENCE is not set")
	}
	files, err := filepath.Glob(filepath.Join(folder, pattern))
	if len(files) == 0 {
		t.Fatalf("nothing in %s matches %s (%v)", folder, pattern, err)
	}
	return files
}
