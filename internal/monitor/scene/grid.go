package scene

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

const (
	// maxSide bounds the picture, which every recording holds, in pixels.
	maxSide = 1024
	// A cell is occupied from this value on. Values above fullyOccupied are the negative ones: unknown.
	minOccupied, fullyOccupied = 50, 100
)

// A grid is a nav_msgs/OccupancyGrid whose cells are copied in one piece. A warehouse has millions, and the loop must not read them one by one.
type grid struct {
	header std_msgs.Header
	info   nav_msgs.MapMetaData
	cells  []byte
}

func gridType() rosidl.Message[grid] {
	return rosidl.Message[grid]{
		Info: nav_msgs.OccupancyGridType().Info,
		Decode: func(g *grid, d *cdr.Decoder) {
			g.header.DecodeCDR(d)
			g.info.DecodeCDR(d)
			g.cells = make([]byte, d.Length(1, cdr.Unbounded))
			d.Raw(g.cells)
		},
	}
}

// A painter makes pictures of grids, off the loop. If they come faster than that, it skips some.
type painter struct {
	latest  atomic.Pointer[trace.Map]
	next    atomic.Pointer[grid]
	turn    sync.Mutex
	working sync.WaitGroup
}

func (p *painter) paint(g *grid) {
	if p.next.Swap(g) != nil {
		return
	}
	p.working.Go(func() {
		p.turn.Lock()
		defer p.turn.Unlock()
		if m := p.next.Swap(nil).picture(); m != nil && !reflect.DeepEqual(m, p.latest.Load()) {
			p.latest.Store(m)
		}
	})
}

// The shades of a pixel. Of several cells, the highest counts, so that a thin wall stays.
const (
	free uint8 = iota
	unknown
	occupied
)

func shadeOf(cell byte) uint8 {
	switch {
	case cell > fullyOccupied:
		return unknown
	case cell >= minOccupied:
		return occupied
	default:
		return free
	}
}

// picture returns nil for a grid that makes no sense.
func (g *grid) picture() *trace.Map {
	width, height, origin := int(g.info.Width), int(g.info.Height), trace.PoseOf(g.info.Origin)
	resolution := float64(g.info.Resolution)
	if len(g.cells) == 0 || uint64(g.info.Width)*uint64(g.info.Height) != uint64(len(g.cells)) || origin == nil || !(resolution > 0) || math.IsInf(resolution, 0) {
		return nil
	}
	origin[2] = tf.Yaw(g.info.Origin.Orientation) // not rounded: the far side of the map turns with it
	scale := (max(width, height) + maxSide - 1) / maxSide
	shades := color.Palette{free: color.NRGBA{}, unknown: color.NRGBA{A: 48}, occupied: color.NRGBA{A: 255}}
	pixels := image.NewPaletted(image.Rect(0, 0, (width+scale-1)/scale, (height+scale-1)/scale), shades)
	for y := range height {
		row := pixels.Pix[y/scale*pixels.Stride:]
		for x, cell := range g.cells[y*width:][:width] {
			row[x/scale] = max(row[x/scale], shadeOf(cell))
		}
	}
	var encoded bytes.Buffer
	if png.Encode(&encoded, pixels) != nil {
		return nil
	}
	metres := func(pixels int) float64 { return math.Round(float64(pixels*scale)*resolution*1000) / 1000 }
	return &trace.Map{Origin: *origin, Width: metres(pixels.Rect.Dx()), Height: metres(pixels.Rect.Dy()), PNG: encoded.Bytes()}
}
