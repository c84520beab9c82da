package rcl

/*
#include <dlfcn.h>
#include <stdlib.h>
#include "bridge.h"
#include "verbatim.h"
*/
import "C"

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"github.com/tiiuae/rclgo/pkg/rclgo/types"
)

// A MessageType is the C type support of a message, found by name at run time.
//
// rclgo needs only its TypeSupport method to create an endpoint. The others
// convert to generated Go structs, and bytes take their place here.
type MessageType struct {
	types.MessageTypeSupport
	c C.bridge_type
}

// LoadMessage finds a type such as "std_msgs/msg/String" in the sourced workspaces.
func LoadMessage(name string) (*MessageType, error) {
	support, err := typeSupport("message", name)
	if err != nil {
		return nil, err
	}
	m := &MessageType{c: C.bridge_type{support: (*C.rosidl_message_type_support_t)(support)}}
	if m.c.create, err = symbol(name, "rosidl_generator_c", cName(name)+"__create"); err != nil {
		return nil, err
	}
	if m.c.destroy, err = symbol(name, "rosidl_generator_c", cName(name)+"__destroy"); err != nil {
		return nil, err
	}
	return m, nil
}

// TypeSupport implements types.MessageTypeSupport.
func (m *MessageType) TypeSupport() unsafe.Pointer { return unsafe.Pointer(m.c.support) }

// A ServiceType is the C type support of a service.
type ServiceType struct {
	support           unsafe.Pointer
	request, response *MessageType
}

// LoadService finds a type such as "std_srvs/srv/Empty" or "nav2_msgs/action/Spin_SendGoal".
func LoadService(name string) (*ServiceType, error) {
	s := &ServiceType{}
	var err error
	if s.support, err = typeSupport("service", name); err != nil {
		return nil, err
	}
	if s.request, err = LoadMessage(name + "_Request"); err != nil {
		return nil, err
	}
	if s.response, err = LoadMessage(name + "_Response"); err != nil {
		return nil, err
	}
	if support := verbatim(s.support); support != nil {
		s.support, s.request.c.verbatim, s.response.c.verbatim = support, true, true
	}
	return s, nil
}

// verbatims holds the one result of bridge_verbatim for each type. The RMW may point into it for as long as the process lives.
var verbatims sync.Map

// verbatim returns a type support that passes a service's payloads through unconverted, or nil if the RMW has no way to.
func verbatim(support unsafe.Pointer) unsafe.Pointer {
	if Implementation() != "rmw_fastrtps_cpp" {
		return nil
	}
	made, found := verbatims.Load(support)
	if !found {
		made, _ = verbatims.LoadOrStore(support, unsafe.Pointer(C.bridge_verbatim((*C.rosidl_service_type_support_t)(support))))
	}
	return made.(unsafe.Pointer)
}

// Request implements types.ServiceTypeSupport.
func (s *ServiceType) Request() types.MessageTypeSupport { return s.request }

// Response implements types.ServiceTypeSupport.
func (s *ServiceType) Response() types.MessageTypeSupport { return s.response }

// TypeSupport implements types.ServiceTypeSupport.
func (s *ServiceType) TypeSupport() unsafe.Pointer { return s.support }

func cName(typeName string) string { return strings.ReplaceAll(typeName, "/", "__") }

func typeSupport(kind, name string) (unsafe.Pointer, error) {
	getter, err := symbol(name, "rosidl_typesupport_c", "rosidl_typesupport_c__get_"+kind+"_type_support_handle__"+cName(name))
	if err != nil {
		return nil, err
	}
	return C.bridge_call_getter(getter), nil
}

// symbol looks in one of the libraries that rosidl builds for a type's package. The library stays loaded.
func symbol(typeName, generator, name string) (unsafe.Pointer, error) {
	pkg, _, _ := strings.Cut(typeName, "/")
	file := "lib" + pkg + "__" + generator + ".so"
	cFile, cSymbol := C.CString(file), C.CString(name)
	defer C.free(unsafe.Pointer(cFile))
	defer C.free(unsafe.Pointer(cSymbol))

	library := C.dlopen(cFile, C.RTLD_NOW)
	if library == nil {
		return nil, fmt.Errorf("the type %s needs %s, which cannot be loaded: install the package %s and source its workspace", typeName, file, pkg)
	}
	address := C.dlsym(library, cSymbol)
	if address == nil {
		return nil, fmt.Errorf("the installed package %s has no type %s", pkg, typeName)
	}
	return address, nil
}
