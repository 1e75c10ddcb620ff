package release

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// A registry serves one release by the provider registry protocol.
type registry struct {
	source string   // the provider's address in required_providers
	env    []string // what a CLI needs to trust the server
}

// newRegistry reads the release as the public registry does: the protocols from its manifest, and the
// archive's checksum from its SHA256SUMS.
func newRegistry(t *testing.T, release assets, trusted key) registry {
	t.Helper()
	var manifest struct {
		Metadata struct {
			Protocols []string `json:"protocol_versions"`
		} `json:"metadata"`
	}
	if err := json.Unmarshal(release[manifestName], &manifest); err != nil {
		t.Fatalf("%s: %v", manifestName, err)
	}

	type object = map[string]any
	const provider = "/v1/providers/planproof/planproof/"
	mux := http.NewServeMux()
	serveJSON := func(path string, body object) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			if err := json.NewEncoder(w).Encode(body); err != nil {
				t.Error(err)
			}
		})
	}
	serveJSON("/.well-known/terraform.json", object{"providers.v1": "/v1/providers/"})
	serveJSON(provider+"versions", object{"versions": []object{{
		"version":   version,
		"protocols": manifest.Metadata.Protocols,
		"platforms": []object{{"os": runtime.GOOS, "arch": runtime.GOARCH}},
	}}})
	serveJSON(provider+version+"/download/"+runtime.GOOS+"/"+runtime.GOARCH, object{
		"protocols":             manifest.Metadata.Protocols,
		"os":                    runtime.GOOS,
		"arch":                  runtime.GOARCH,
		"filename":              zipName,
		"download_url":          "/assets/" + zipName,
		"shasums_url":           "/assets/" + sumsName,
		"shasums_signature_url": "/assets/" + signatureName,
		"shasum":                parseSums(release[sumsName])[zipName],
		"signing_keys":          object{"gpg_public_keys": []object{{"key_id": trusted.id, "ascii_armor": trusted.public}}},
	})
	for name, content := range release {
		mux.HandleFunc("GET /assets/"+name, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
	}

	server := httptest.NewUnstartedServer(mux)
	t.Cleanup(server.Close)
	host := server.Listener.Addr().String()
	r := registry{source: host + "/planproof/planproof"}
	file := filepath.Join(t.TempDir(), "trust")
	if runtime.GOOS == "darwin" {
		// There Terraform trusts only the keychain, and plain HTTP only where its configuration names it.
		server.Start()
		write(t, file, fmt.Appendf(nil, `host %q { services = { "providers.v1" = %q } }`, host, server.URL+"/v1/providers/"))
		r.env = []string{"TF_CLI_CONFIG_FILE=" + file}
		return r
	}
	server.StartTLS()
	write(t, file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	r.env = []string{"SSL_CERT_FILE=" + file}
	return r
}

// parseSums returns the checksums in the output of sha256sum, by file name.
func parseSums(text []byte) map[string]string {
	sums := map[string]string{}
	for line := range strings.Lines(string(text)) {
		sum, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "  ")
		sums[name] = sum
	}
	return sums
}
