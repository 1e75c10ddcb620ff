package funcs

import (
	"bytes"
	"compress/gzip"
	"crypto/md5"  //nolint:gosec // Terraform's filemd5 is defined by it.
	"crypto/sha1" //nolint:gosec // Terraform's filesha1 is defined by it.
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"unicode/utf8"

	"github.com/hashicorp/go-cty-funcs/crypto"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

// A digest turns any bytes into text. Most serve both a string function and a file function.
type digest func([]byte) string

var (
	base64Text   = digest(base64.StdEncoding.EncodeToString)
	base64SHA256 = hashed(sha256.New, base64Text)
	base64SHA512 = hashed(sha512.New, base64Text)
	hexMD5       = hashed(md5.New, hex.EncodeToString)
	hexSHA1      = hashed(sha1.New, hex.EncodeToString)
	hexSHA256    = hashed(sha256.New, hex.EncodeToString)
	hexSHA512    = hashed(sha512.New, hex.EncodeToString)
)

func hashed(newHash func() hash.Hash, encode digest) digest {
	return func(data []byte) string {
		h := newHash()
		h.Write(data)
		return encode(h.Sum(nil))
	}
}

func digestFunc(d digest) function.Function {
	return stringFunc(func(s string) (string, error) { return d([]byte(s)), nil })
}

var errNotUTF8 = errors.New("the content is not valid UTF-8")

// base64Decode stands in for the one in go-cty-funcs, which logs what it cannot decode, secret or not.
func base64Decode(s string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(s)
	if err != nil {
		return "", err
	}
	if !utf8.Valid(data) {
		return "", errNotUTF8
	}
	return string(data), nil
}

func base64Gzip(s string) (string, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(s))
	// The flush adds an empty block, which Terraform's output has too.
	err = errors.Join(err, w.Flush(), w.Close())
	return base64Text(packed.Bytes()), err
}

var textEncodeBase64Func = charsetFunc(func(text string, charset encoding.Encoding) (string, error) {
	data, err := charset.NewEncoder().Bytes([]byte(text))
	return base64Text(data), err
})

var textDecodeBase64Func = charsetFunc(func(encoded string, charset encoding.Encoding) (string, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return "", err
	}
	text, err := charset.NewDecoder().Bytes(data)
	if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
		return "", errors.New("the content is not valid in that encoding")
	}
	return string(text), nil
})

func charsetFunc(body func(string, encoding.Encoding) (string, error)) function.Function {
	return define(cty.String, func(args []cty.Value) (cty.Value, error) {
		charset, err := ianaindex.IANA.Encoding(args[1].AsString())
		if err != nil || charset == nil {
			return cty.NilVal, function.NewArgErrorf(1, "not a supported IANA encoding")
		}
		s, err := body(args[0].AsString(), charset)
		return cty.StringVal(s), err
	}, param("string", cty.String), param("encoding", cty.String))
}

// rsaDecryptFunc reads only PKCS #1 keys. Terraform reads other forms too, so a failure here is unknown.
var rsaDecryptFunc = define(cty.String, func(args []cty.Value) (cty.Value, error) {
	if text, err := crypto.RsaDecrypt(args[0], args[1]); err == nil {
		return text, nil
	}
	return cty.UnknownVal(cty.String), nil
}, param("ciphertext", cty.String), param("privatekey", cty.String))
