package policy

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// plainText undoes what Windows editors and shells do to a file: UTF-16, a byte order mark and CRLF.
// Anything else is left for the parser, which can say where it is.
func plainText(src []byte) []byte {
	if order, ok := utf16Order(src); ok {
		if decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(src); err == nil {
			src = decoded
		}
	}
	return bytes.ReplaceAll(bytes.TrimPrefix(src, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}

// utf16Order knows UTF-16 by its mark, or by the zero byte in a first character that is ASCII.
func utf16Order(src []byte) (unicode.Endianness, bool) {
	switch {
	case len(src) < 2:
		return unicode.BigEndian, false
	case src[0] == 0xff && src[1] == 0xfe, src[0] != 0 && src[1] == 0:
		return unicode.LittleEndian, true
	default:
		return unicode.BigEndian, src[0] == 0xfe && src[1] == 0xff || src[0] == 0 && src[1] != 0
	}
}
