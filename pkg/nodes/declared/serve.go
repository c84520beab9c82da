package declared

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type serveSpec = rosaction.ServeSpec[dynamic.Value, dynamic.Value, dynamic.Value]

func serveKind() kind {
	return kind{"serve", []string{
		"type", "help", "role", "when_busy", "tree", "tree_field", "tree_folders", "tree_list", "tree_parameter",
		"optional_servers", "navigating_servers", "goal", "feedback", "result",
	}, nil, readServe}
}

// readServe reads an action that the navigator is to serve. It declares no node.
func readServe(e *entry) registration {
	typ, err := e.types.Action(e.typeName)
	if !e.hasType(err) {
		return nil
	}
	goal := typ.Goal.New().Type()
	if typ.Name == executeTreeType {
		e.presetExecuteTree(goal)
	}
	spec := serveSpec{
		Name: e.endpoint, Replaces: e.id, Type: typ, Role: rosaction.Navigator,
		Queue:             e.choice("when_busy", "preempt", "queue") == "queue",
		TreeParameter:     e.text(e.values["tree_parameter"], "the name of a parameter"),
		TreeList:          e.treeList(),
		OptionalServers:   e.rosNames(e.values["optional_servers"]),
		NavigatingServers: e.rosNames(e.values["navigating_servers"]),
	}
	if e.needs("role") && e.choice("role", "navigator", "mission") == "mission" {
		spec.Role = rosaction.Mission
	}
	e.readTrees(&spec, goal)
	for _, m := range e.readKeys("goal", goal) {
		spec.Goal = append(spec.Goal, goalKey(m))
	}
	feedback, result := e.readFields("feedback", typ.Feedback.New().Type()), e.readFields("result", typ.Result.New().Type())
	for _, m := range slices.Concat(feedback.mappings, result.mappings) {
		spec.Outputs = append(spec.Outputs, m.port)
	}
	spec.OnFeedback, spec.OnResult, spec.OnEnding = feedbackHook(feedback), result.fill, result.addEnding
	if typ.Name == executeTreeType {
		spec.OnEnding = addTreeStatus
	}
	return func(_ *bt.Registry, env *rosaction.Env) error { return rosaction.Serve(env, spec) }
}

func (e *entry) treeList() string {
	node := e.values["tree_list"]
	if e.text(node, "the name of a service") == "" {
		return ""
	}
	return e.rosName(node)
}

func (e *entry) readTrees(spec *serveSpec, goal *dynamic.Type) {
	for _, folder := range e.texts(e.values["tree_folders"], "a folder") {
		spec.TreeFolders = append(spec.TreeFolders, e.beside(folder))
	}
	spec.Tree = e.text(e.values["tree"], "a tree's file or ID")
	if isID := len(spec.TreeFolders) > 0 && !strings.HasSuffix(spec.Tree, ".xml"); !isID && spec.Tree != "" {
		spec.Tree = e.beside(spec.Tree)
	}
	node := e.values["tree_field"]
	if node == nil {
		if spec.Tree == "" {
			e.Errorf(e.key, "%s needs a tree, or a tree_field in which goals name one", e.id)
		}
		return
	}
	path, ok := e.readPath(node, goal)
	if ok && (!isText(path.Type()) || path.EntersSequence()) {
		e.Errorf(node, "%s cannot name a tree: that takes one string", path)
	}
	spec.TreeOf = func(goal *dynamic.Value) string {
		field, _ := goal.At(path) // it enters no sequence
		return field.Reflect().String()
	}
}

// beside resolves a path that is relative to the file.
func (f *file) beside(path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "package://") {
		return path
	}
	return filepath.Join(filepath.Dir(f.File), path)
}

// choice reads an optional setting that is one of a few words.
func (e *entry) choice(key string, words ...string) string {
	node := e.values[key]
	if node == nil {
		return ""
	}
	choices := strings.Join(words, " or ")
	word, ok := e.Text(node, choices)
	if ok && !slices.Contains(words, word) {
		e.Errorf(node, "%s is %s, not %q", key, choices, word)
	}
	return word
}

// texts reads an optional list.
func (f *file) texts(list *yaml.Node, each string) (texts []string) {
	if list == nil {
		return nil
	}
	items, _ := f.List(list, "a list, each item "+each)
	for _, item := range items {
		if text, ok := f.Text(item, each); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// rosNames reads an optional list.
func (f *file) rosNames(list *yaml.Node) (names []string) {
	items, _ := f.List(list, "a list, each item a ROS name")
	for _, item := range items {
		names = append(names, f.rosName(item))
	}
	return names
}

func (e *entry) readPath(node *yaml.Node, message *dynamic.Type) (path dynamic.Path, ok bool) {
	text, ok := e.Text(node, "a field")
	if !ok {
		return path, false
	}
	path, err := message.Path(text)
	if err != nil {
		e.Errorf(node, "%v", err)
	}
	return path, err == nil
}

// readKeys reads a list of fields, or lines of key: field. The mappings have the key in place of a port.
func (e *entry) readKeys(section string, message *dynamic.Type) (mappings []mapping) {
	for _, pair := range e.portPairs(e.values[section]) {
		node := pair.Value
		if yamlnode.IsNull(node) {
			node = pair.Key
		} else if key, isKey := blackboardKey(node); isKey {
			e.Errorf(node, "the key comes first, with no braces, as in %s: %s", strings.Trim(key, "{}"), pair.Name)
			continue
		}
		path, ok := e.readPath(node, message)
		switch {
		case !ok:
		case !portName.MatchString(pair.Name):
			e.Errorf(pair.Key, "%q cannot be a blackboard key: write key: field.path", pair.Name)
		case section != "goal" && path.EntersSequence():
			e.Errorf(node, "%s cannot fill %s, one element of a list: let it fill the whole list", pair.Name, path)
		default:
			mappings = append(mappings, mapping{port: pair.Name, field: field{path: path}})
		}
	}
	return mappings
}

func goalKey(m mapping) rosaction.GoalKey[dynamic.Value] {
	return rosaction.GoalKey[dynamic.Value]{Name: m.port, Empty: toPort(m.path.Type().New()), Value: func(goal *dynamic.Value) (any, error) {
		return m.get(*goal)
	}}
}

// replacesKey lists the C++ libraries whose nodes the file declares.
const replacesKey = "replaces_plugins"

// Replaced returns the entries of plugin_lib_names that the files stand in for. Their problems are for Load to report.
func Replaced(files ...string) (libraries []string) {
	for _, path := range files {
		f := &file{Reader: yamlnode.Reader{File: path}}
		names, _ := f.takeReplaced(f.Pairs(f.Document(), "nodes"))
		libraries = append(libraries, names...)
	}
	return libraries
}

func (f *file) takeReplaced(pairs []yamlnode.Pair) (libraries []string, rest []yamlnode.Pair) {
	i := slices.IndexFunc(pairs, func(p yamlnode.Pair) bool { return p.Name == replacesKey })
	if i < 0 {
		return nil, pairs
	}
	libraries = f.texts(pairs[i].Value, "the name of a library")
	return libraries, slices.Delete(pairs, i, i+1)
}
