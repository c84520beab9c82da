// Package msggen writes Go structs, CDR codecs and type descriptors for ROS 2
// interfaces: the ones under msgs/, and users' own.
package msggen

import (
	"errors"
	"fmt"
	"path"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// generator makes one Go package for each ROS package.
type generator struct {
	libraries map[distro.Distro]*msgdef.Library
	// importOf returns the Go package that holds an interface.
	importOf func(msgdef.Name) string
	// licenceOf returns the licence of a ROS package, or "".
	licenceOf func(pkg string) string
	files     map[string][]byte
	// declared maps each Go name to the place in a definition that it came from.
	declared map[string]msgdef.Pos
}

func newGenerator(sources func(distro.Distro) []msgdef.Source) *generator {
	g := &generator{
		libraries: map[distro.Distro]*msgdef.Library{},
		files:     map[string][]byte{},
		declared:  map[string]msgdef.Pos{},
	}
	for _, d := range distro.All() {
		g.libraries[d] = msgdef.NewLibrary(sources(d)...)
	}
	return g
}

// versions loads an interface in every distribution that can have it.
func (g *generator) versions(name msgdef.Name) ([]version, error) {
	var versions []version
	var unknown error
	for _, d := range distro.All() {
		in, err := g.libraries[d].Load(name)
		switch {
		case errors.Is(err, msgdef.ErrUnknown):
			unknown = err
		case err != nil:
			return nil, err
		default:
			versions = append(versions, version{d, g.libraries[d], in})
		}
	}
	if len(versions) == 0 {
		return nil, unknown
	}
	return versions, nil
}

// generate adds the file of one interface, and its package's doc.go.
func (g *generator) generate(versions []version) (err error) {
	in := versions[0].Interface
	f := newFile(g.importOf(in.Name), g.importOf)
	if err := g.declare(in.Pos, in.Name.Package, descriptorName(versions[0])); err != nil {
		return err
	}
	if err := f.writeDescriptor(versions); err != nil {
		return err
	}
	for part := range in.Parts {
		u := unite(versions, part)
		if err := g.declareUnion(in.Pos, u); err != nil {
			return err
		}
		f.writeStruct(u, len(versions))
		f.writeCodec(u)
	}
	pkg := in.Name.Package
	credit := "the ROS 2 package " + pkg
	if licence := g.licenceOf(pkg); licence != "" {
		credit += " (" + licence + ")"
	}
	comment := fmt.Sprintf("// Source: %s/%s.%[1]s of %[3]s.\n", in.Name.Kind, in.Name.Type, credit)
	if g.files[path.Join(pkg, fileName(in.Name))], err = f.source(comment); err != nil {
		return in.Pos.Errorf("cannot be written in Go: %w", err)
	}
	comment = fmt.Sprintf("// Package %s holds interfaces of %s.", pkg, credit)
	g.files[path.Join(pkg, "doc.go")], err = newFile(f.pkg, g.importOf).source(comment)
	return err
}

func (g *generator) declareUnion(pos msgdef.Pos, u *union) error {
	pkg, name := u.name.Package, structName(u.name)
	errs := []error{g.declare(pos, pkg, name), g.declare(pos, pkg, "New"+name)}
	for _, m := range u.members {
		errs = append(errs, g.declare(m.Pos, pkg, name+"."+m.goName))
	}
	for _, c := range u.constants {
		errs = append(errs, g.declare(c.Pos, pkg, name+camelCase(c.Name)))
	}
	return errors.Join(errs...)
}

// declare refuses two ROS names that become the same Go name.
func (g *generator) declare(pos msgdef.Pos, pkg, name string) error {
	key := pkg + "." + name
	if first, taken := g.declared[key]; taken {
		return pos.Errorf("the Go name %s is already taken by %s", key, first)
	}
	g.declared[key] = pos
	return nil
}
