package sim

import (
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
)

const doorTime = 2 * time.Second // to open or shut

// A door is a powered one between the two rooms. It starts open, and blocks the way unless it is wholly so.
type door struct {
	shutting bool
	shut     time.Duration // how far, from 0 to doorTime
}

func (d *door) isOpen() bool { return d.shut == 0 }

func (d *door) advance() {
	if d.shutting {
		d.shut = min(d.shut+step, doorTime)
	} else {
		d.shut = max(d.shut-step, 0)
	}
}

func (d *door) set(open *std_srvs.SetBoolRequest) std_srvs.SetBoolResponse {
	d.shutting = !open.Data
	return std_srvs.SetBoolResponse{Success: true}
}
