// Package markdown finds the code in a page of the manual.
package markdown

import (
	"regexp"
	"strings"
)

// Block is a fenced block of code.
type Block struct {
	// Language is the word after the opening fence, and Code what stands between the fences.
	Language, Code string
	// Before is the text between the previous block and this one.
	Before string
	// Line is the number of the code's first line in the page.
	Line int
}

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// Blocks returns the blocks of a page in order, and the page's text without them.
func Blocks(page string) (blocks []Block, prose string) {
	end := 0
	for _, at := range fenced.FindAllStringSubmatchIndex(page, -1) {
		blocks = append(blocks, Block{
			Language: page[at[2]:at[3]], Code: page[at[4]:at[5]],
			Before: page[end:at[0]], Line: strings.Count(page[:at[4]], "\n") + 1,
		})
		end = at[1]
	}
	return blocks, fenced.ReplaceAllString(page, "")
}

var timing = regexp.MustCompile(` \([\d.]+s\)`)

// Shows reports whether a command's output has the lines that a page shows of it, one after
// another. A shown line "..." stands for any number of lines. Spacing and a test's time are ignored.
func Shows(output, shown string) bool {
	rest := squeeze(output)
	for part := range strings.SplitSeq(shown, "...\n") {
		if strings.TrimSpace(part) == "" {
			continue
		}
		_, after, found := strings.Cut(rest, squeeze(part))
		if !found {
			return false
		}
		rest = "\n" + after
	}
	return true
}

// squeeze puts single spaces between words, and one line break on either side of each line.
func squeeze(text string) string {
	squeezed := "\n"
	for line := range strings.Lines(timing.ReplaceAllString(text, "")) {
		squeezed += strings.Join(strings.Fields(line), " ") + "\n"
	}
	return squeezed
}
