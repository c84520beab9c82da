package msggen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// Request says what to generate for a user's module.
type Request struct {
	// Folders are packages to generate whole, whether or not msgs/ has one of that name.
	Folders []msgdef.Folder
	// Names are installed packages, or single interfaces as package/kind/Type.
	Names []string
	// Installed is where Names and dependencies are looked for.
	Installed []msgdef.Source
	// Shipped returns the definitions behind msgs/, which are imported and not generated.
	Shipped func(distro.Distro) msgdef.Source
	// ImportRoot is the import path of the output folder.
	ImportRoot string
}

// Generate makes what r asks for, and every message that it uses and msgs/ lacks.
func Generate(r Request) (Output, error) {
	var own []msgdef.Source
	for _, folder := range r.Folders {
		own = append(own, folder)
	}
	var shipped []msgdef.Source
	g := newGenerator(func(d distro.Distro) []msgdef.Source {
		shipped = append(shipped, r.Shipped(d))
		return slices.Concat(own, shipped[len(shipped)-1:], r.Installed)
	})
	isShipped := func(name msgdef.Name) bool { return has(shipped, name) && !has(own, name) }
	g.licenceOf = r.licenceOf
	g.importOf = func(name msgdef.Name) string {
		if isShipped(name) {
			return shippedImport(name)
		}
		return r.ImportRoot + "/" + name.Package
	}

	queue, whole, err := r.targets(g.libraries[distro.Lyrical], isShipped)
	if err != nil {
		return Output{}, err
	}
	done := map[msgdef.Name]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !done[name] && !isShipped(name) {
			done[name] = true
			versions, err := g.versions(name)
			if err == nil {
				err = g.generate(versions)
			}
			if err != nil {
				return Output{}, err
			}
			queue = append(queue, dependencies(versions[0].Interface)...)
		}
	}
	return Output{Files: g.files, Whole: whole}, nil
}

func has(sources []msgdef.Source, name msgdef.Name) bool {
	return slices.ContainsFunc(sources, func(s msgdef.Source) bool { return slices.Contains(s.List(name.Package), name) })
}

// targets returns the interfaces that r names, and the packages that it names whole.
func (r Request) targets(library *msgdef.Library, isShipped func(msgdef.Name) bool) (names []msgdef.Name, whole []string, err error) {
	for _, folder := range r.Folders {
		names, whole = append(names, folder.List(folder.Package)...), append(whole, folder.Package)
	}
	for _, text := range r.Names {
		found, err := expand(library, text)
		if err != nil {
			return nil, nil, err
		}
		if first := found[0]; !slices.ContainsFunc(found, func(name msgdef.Name) bool { return !isShipped(name) }) {
			return nil, nil, fmt.Errorf("%s needs no generating: import %s", text, shippedImport(first))
		}
		names = append(names, found...)
		if !strings.Contains(text, "/") {
			whole = append(whole, text)
		}
	}
	return names, whole, nil
}

// expand returns the one or more interfaces that a name stands for.
func expand(library *msgdef.Library, text string) ([]msgdef.Name, error) {
	if names := library.List(text); len(names) > 0 && !strings.Contains(text, "/") {
		return names, nil
	}
	for _, kind := range msgdef.Kinds() {
		if name, err := msgdef.ParseName(text, kind); err == nil && name.String() == text {
			return []msgdef.Name{name}, nil
		}
	}
	return nil, fmt.Errorf("%s is not a folder, a package with interfaces in AMENT_PREFIX_PATH, or a type such as my_msgs/action/Dock", text)
}

func dependencies(in *msgdef.Interface) []msgdef.Name {
	var names []msgdef.Name
	for _, part := range in.Parts {
		for _, f := range part.Fields {
			if f.Type.Base == msgdef.Nested {
				names = append(names, f.Type.Message)
			}
		}
	}
	return names
}

func (r Request) licenceOf(pkg string) string {
	folders := slices.Clone(r.Folders)
	for _, source := range r.Installed {
		if share, ok := source.(msgdef.Share); ok {
			folders = append(folders, share.Folder(pkg))
		}
	}
	for _, folder := range folders {
		if len(folder.List(pkg)) > 0 {
			return folder.Licence()
		}
	}
	return ""
}
