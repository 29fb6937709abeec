package routing

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"
)

// All that this file computes is stored format.
//
// A listener tries its rules from priority 1 to 50,000. Those numbers are divided into bands, one
// for each degree of specificity, by host first and then by path. Two rules in a band never send a
// request to different targets, so their order means nothing and a hash chooses the number.
//
//	     1 to  1,000  left to priorities that a program gives
//	 1,001 to 15,880  exact hosts
//	15,881 to 37,712  hosts with wildcards, but for 25,001 to 26,000
//	25,001 to 26,000  left to the holders of given priorities
//	37,713 to 45,152  every host
//	          45,999  the redirect of port 80
//	46,001 to 50,000  the holders of the other services

const (
	// MaxGiven is the highest priority that a service can be given. Its holder is that much above it.
	MaxGiven = 25000
	// AfterRoutes is a priority that comes after every route, and that no band has.
	AfterRoutes = 45999
	// reserved is how many of those no band uses.
	reserved = 1000
)

// band is a run of slots, which are the priorities that are not reserved, counted from 0.
type band struct{ first, size int }

var holders = band{first: 44000, size: 4000}

func priorityOf(slot int) int {
	priority := slot + reserved + 1
	if priority > MaxGiven {
		priority += reserved
	}
	return priority
}

func (b band) last() int { return priorityOf(b.first + b.size - 1) }

func (b band) has(priority int) bool { return priority >= priorityOf(b.first) && priority <= b.last() }

// take returns the priority that key hashes to or, if that is taken, the next free one in the band,
// and marks it as taken. It returns 0 if the band is full.
func (b band) take(key string, taken map[int]bool) int {
	sum := sha256.Sum256([]byte(key))
	start := int(binary.BigEndian.Uint32(sum[:]) % uint32(b.size))
	for i := range b.size {
		if priority := priorityOf(b.first + (start+i)%b.size); !taken[priority] {
			taken[priority] = true
			return priority
		}
	}
	return 0
}

// Each kind of host has the same shares for paths, and its own number of slots in a share.
const (
	sharesOfHost = 248

	exactHostSlots, wildHostSlots, everyHostSlots = 60, 7, 30
	leastHostRank, mostHostRank                   = 2, 13
)

// band returns the match's band. A more specific match has an earlier one.
func (m Match) band() band {
	before, slots := hostSlots(m.host)
	first, shares := pathShares(m.path)
	return band{first: before*sharesOfHost + first*slots, size: shares * slots}
}

// hostSlots returns the slots in one share of all the kinds of host that come before this one, and of its own.
func hostSlots(host string) (before, own int) {
	switch {
	case host == "":
		return exactHostSlots + (mostHostRank-leastHostRank+1)*wildHostSlots, everyHostSlots
	case Wildcards(host) == 0:
		return 0, exactHostSlots
	}
	// More labels come first, and api-*.example.com before *.example.com.
	rank := 2 * strings.Count(host, ".")
	if !strings.HasPrefix(host, "*.") {
		rank++
	}
	return exactHostSlots + (mostHostRank-min(rank, mostHostRank))*wildHostSlots, wildHostSlots
}

// pathShares returns a path's first share and how many it has. Exact paths come first, and then
// patterns by the number of their characters other than *. The common kinds have the most room.
func pathShares(path string) (first, shares int) {
	const wide, usual, long = 16, 4, 32
	switch length := len(path) - strings.Count(path, "*"); {
	case path != "" && Wildcards(path) == 0:
		return 0, wide
	case length >= long:
		return wide + maxPattern - 1 - min(length, maxPattern-1), 1
	case length > 1:
		return wide + maxPattern - long + (long-1-length)*usual, usual
	}
	return sharesOfHost - wide, wide
}
