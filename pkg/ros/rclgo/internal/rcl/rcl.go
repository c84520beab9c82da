// Package rcl adds to rclgo what an event loop needs: endpoints that carry
// plain CDR bytes, announce arrivals without a wait set, and never wait for a reply.
package rcl

/*
#cgo CFLAGS: -I/opt/ros/humble/include/rcl -I/opt/ros/humble/include/rmw -I/opt/ros/humble/include/rcutils
#cgo CFLAGS: -I/opt/ros/humble/include/rosidl_runtime_c -I/opt/ros/humble/include/rosidl_typesupport_interface
#cgo CFLAGS: -I/opt/ros/humble/include/rcl_yaml_param_parser
#cgo CXXFLAGS: -std=c++17 -I/opt/ros/humble/include/rosidl_runtime_c -I/opt/ros/humble/include/rosidl_typesupport_interface
#cgo LDFLAGS: -L/opt/ros/humble/lib -lrcl -lrmw -lrmw_implementation -lrcutils -ldl
#include "bridge.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"reflect"
)

// The results of a take or a send that are not failures.
var (
	ErrEmpty   = errors.New("nothing to take")
	ErrTimeout = errors.New("the client is not matched yet")
)

// Implementation names the RMW in use.
func Implementation() string { return C.GoString(C.rmw_get_implementation_identifier()) }

func errorOf(result C.bridge_result) error {
	switch result.code {
	case C.RCL_RET_OK:
		return nil
	case C.RCL_RET_SUBSCRIPTION_TAKE_FAILED, C.RCL_RET_SERVICE_TAKE_FAILED, C.RCL_RET_CLIENT_TAKE_FAILED:
		return ErrEmpty
	case C.RCL_RET_TIMEOUT:
		return ErrTimeout
	default:
		return fmt.Errorf("rcl error %d: %s", result.code, textOf(result))
	}
}

// textOf is apart from errorOf so that only a failure moves the text to the heap.
func textOf(result C.bridge_result) string { return C.GoString(&result.text[0]) }

// handleOf returns the rcl handle in a field of an rclgo entity, which has no accessor.
// go.mod pins the version of rclgo that has these fields.
func handleOf[Handle, Entity any](entity *Entity, field string) *Handle {
	return (*Handle)(reflect.ValueOf(entity).Elem().FieldByName(field).UnsafePointer())
}
