package watchdog

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A slot is one goal in a ledger, or free. Slots divide a page evenly, so that no kill can leave one half written.
type slot struct {
	Used, Moves                        bool
	ID                                 [16]byte
	_                                  [238]byte
	Server, CancelService, StatusTopic name
}

// A name is padded with zeros. ROS allows no longer one.
type name [256]byte

const slotSize = 1024

func nameOf(text string) (n name) {
	copy(n[:], text)
	return n
}

func (n name) String() string { return string(bytes.TrimRight(n[:], "\x00")) }

func encodeSlot(g rosaction.SentGoal) []byte {
	s := slot{Used: true, Moves: g.Moves, ID: g.ID, Server: nameOf(g.Server), CancelService: nameOf(g.CancelService), StatusTopic: nameOf(g.StatusTopic)}
	encoded, _ := binary.Append(make([]byte, 0, slotSize), binary.LittleEndian, &s) // its size is fixed
	return encoded
}

// maxSlots bounds what is read of a file that may not be a ledger at all.
const maxSlots = 1 << 14

// readLedger returns the goals in all slots that can be read whole.
func readLedger(ledger io.ReaderAt) (goals []rosaction.SentGoal) {
	slots := io.NewSectionReader(ledger, 0, maxSlots*slotSize)
	for s := new(slot); binary.Read(slots, binary.LittleEndian, s) == nil; {
		// A cancel for the zero id would hit every client's goals.
		if s.Used && s.ID != [16]byte{} {
			goals = append(goals, rosaction.SentGoal{
				ID: s.ID, Server: s.Server.String(), CancelService: s.CancelService.String(), StatusTopic: s.StatusTopic.String(), Moves: s.Moves,
			})
		}
	}
	return goals
}

// ledgerFolder holds the ledgers of all processes that drive one robot.
func ledgerFolder(getenv func(string) string, namespace string) (string, error) {
	home := getenv("ROS_HOME")
	if home == "" && getenv("HOME") == "" {
		return "", errors.New("neither ROS_HOME nor HOME is set")
	} else if home == "" {
		home = filepath.Join(getenv("HOME"), ".ros")
	}
	domain := strings.TrimLeft(getenv("ROS_DOMAIN_ID"), "0")
	if domain == "" {
		domain = "0"
	}
	return filepath.Abs(filepath.Join(home, "bt_navigator", "goals", url.PathEscape(domain+namespace)))
}

const ledgerSuffix = ".ledger"

// createLedger returns a new ledger, which is locked for as long as this process has it open.
func createLedger(folder string) (file *os.File, path string, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, "", err
	}
	if file, err = os.CreateTemp(folder, ""); err != nil {
		return nil, "", err
	}
	// It gets its suffix only once it is locked, or it could be taken for abandoned.
	path = file.Name() + ledgerSuffix
	if err = lock(file); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return nil, "", errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	return file, path, nil
}

func lock(file *os.File) error { return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) }

// takeAbandoned passes adopt the goals in each ledger whose process is gone, and then removes that ledger.
func takeAbandoned(folder string, adopt func([]rosaction.SentGoal)) {
	entries, _ := os.ReadDir(folder) // if it cannot be read, createLedger has said so
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !strings.HasSuffix(entry.Name(), ledgerSuffix) {
			continue
		}
		file, err := os.Open(filepath.Join(folder, entry.Name()))
		if err != nil {
			continue // its watchdog has finished meanwhile
		}
		if lock(file) == nil {
			adopt(readLedger(file))
			_ = os.Remove(file.Name()) // on a read-only disk, its goals are cancelled again next time
		}
		file.Close()
	}
}
