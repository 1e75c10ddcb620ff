package report

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// page is text for a terminal. Everything is written through line, which
// escapes it, so that no name in a plan can move the cursor or forge a line.
type page struct {
	out    bytes.Buffer
	colour bool
}

// style is an SGR parameter.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
)

// span is a piece of a line.
type span struct {
	style style
	text  string
}

func (s style) of(text string) span { return span{s, text} }

// line writes the spans that are not empty, two spaces apart.
func (p *page) line(indent int, spans ...span) {
	gap := strings.Repeat(" ", indent)
	for _, s := range spans {
		if s.text == "" {
			continue
		}
		p.out.WriteString(gap)
		if gap = "  "; p.colour && s.style != plain {
			p.out.WriteString("\x1b[" + string(s.style) + "m" + Escape(s.text) + "\x1b[0m")
		} else {
			p.out.WriteString(Escape(s.text))
		}
	}
	p.out.WriteByte('\n')
}

func (p *page) blank() { p.out.WriteByte('\n') }

func printable(r rune) bool { return unicode.IsGraphic(r) && r != unicode.ReplacementChar }

// Escape spells out the characters that a terminal would act on or hide.
func Escape(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return !printable(r) }) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if printable(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func padded(text string, width int) string { return fmt.Sprintf("%-*s", width, text) }
