// Package typedesc serves ~/get_type_description, by which tools from Jazzy on
// turn the hash of a node's topic or service into its fields (REP 2011).
package typedesc

import (
	"fmt"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/internal/shipped"
	wire "github.com/bt-navigator/bt_navigator/msgs/type_description_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// Serve describes the types under msgs/ for as long as node lasts. It does
// nothing on Humble, or if start_type_description_service is false.
func Serve(node *ros.Node) error {
	service := wire.GetTypeDescriptionService()
	if !service.Distros.Has(node.Distro()) {
		return nil
	}
	wanted, err := ros.Declare(node.Parameters(), "start_type_description_service", true, "offer ~/get_type_description")
	if !wanted || err != nil {
		return err
	}
	return ros.Answer(node, service, "~/get_type_description", func(request *wire.GetTypeDescriptionRequest) wire.GetTypeDescriptionResponse {
		response, err := describe(node.Distro(), request)
		if err != nil {
			return wire.GetTypeDescriptionResponse{FailureReason: err.Error()}
		}
		return response
	})
}

// describe parses definitions only when asked, since most nodes never are.
func describe(d distro.Distro, request *wire.GetTypeDescriptionRequest) (response wire.GetTypeDescriptionResponse, err error) {
	source := shipped.For(d)
	library := msgdef.NewLibrary(source)
	found, err := find(source, library, request)
	if err != nil {
		return response, err
	}
	response.Successful = true
	response.TypeDescription.TypeDescription = individual(found.Message)
	for _, m := range found.Referenced {
		response.TypeDescription.ReferencedTypeDescriptions = append(response.TypeDescription.ReferencedTypeDescriptions, individual(m))
	}
	if request.IncludeTypeSources {
		for _, m := range append([]*msgdef.Message{found.Message}, found.Referenced...) {
			response.TypeSources = append(response.TypeSources, sourceOf(library, m.Name))
		}
	}
	return response, nil
}

// find goes by the hash, as ROS does. The name, which is optional, only shortens the search.
func find(source *shipped.Source, library *msgdef.Library, request *wire.GetTypeDescriptionRequest) (msgdef.Description, error) {
	for _, name := range source.Names() {
		if request.TypeName != "" && !strings.HasPrefix(request.TypeName, name.String()) {
			continue
		}
		in, err := library.Load(name)
		if err != nil {
			return msgdef.Description{}, err
		}
		descriptions, err := library.Describe(in)
		if err != nil {
			return msgdef.Description{}, err
		}
		for _, description := range descriptions {
			if description.Hash == request.TypeHash {
				return description, nil
			}
		}
	}
	return msgdef.Description{}, fmt.Errorf("this node has no type %.200q with the hash %.80q", request.TypeName, request.TypeHash)
}

func individual(m *msgdef.Message) wire.IndividualTypeDescription {
	description := wire.IndividualTypeDescription{TypeName: m.Name.String()}
	for _, f := range m.WireFields() {
		description.Fields = append(description.Fields, wire.Field{
			Name: f.Name, DefaultValue: strings.Join(f.Default, ", "),
			Type: wire.FieldType{
				TypeID: f.Type.ID(), Capacity: uint64(f.Type.Len), StringCapacity: uint64(f.Type.TextBound), NestedTypeName: f.Type.NestedName(),
			},
		})
	}
	return description
}

// sourceOf gives a type's definition, without comments. One that a service or an action implies has none.
func sourceOf(library *msgdef.Library, name msgdef.Name) wire.TypeSource {
	in, err := library.Load(name)
	if err != nil {
		return wire.TypeSource{TypeName: name.String(), Encoding: "implicit"}
	}
	return wire.TypeSource{TypeName: name.String(), Encoding: string(name.Kind), RawFileContents: in.String()}
}
