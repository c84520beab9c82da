// Package faults runs the navigator and a stand-in robot as processes on real
// DDS, and then kills them, cuts their network or feeds them the worst input.
// It also checks the settings that decide which hosts find each other.
//
// The tests wait for events, never for a set time, unless that time is the fault.
package faults
