package release

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// assets are the files of a release, by name.
type assets map[string][]byte

// A github takes one release as GitHub's API does. goreleaser's dist folder would not do in its
// place: it holds files that are never uploaded, and lacks the manifest.
type github struct {
	url string

	mu       sync.Mutex
	uploaded assets
	public   assets
}

func newGitHub(t *testing.T) *github {
	t.Helper()
	g := &github{uploaded: assets{}}
	const releases = "/repos/planproof/terraform-provider-planproof/releases"
	mux := http.NewServeMux()
	mux.HandleFunc("GET /rate_limit", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"resources": {"core": {"remaining": 5000}}}`)
	})
	mux.HandleFunc("POST "+releases, g.edit)
	mux.HandleFunc("PATCH "+releases+"/1", g.edit)
	mux.HandleFunc("POST "+releases+"/1/assets", g.upload)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	g.url = server.URL + "/"
	return g
}

// published returns the assets as they were when the release stopped being a draft, which is when
// the registry is told of it.
func (g *github) published() assets {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.public
}

func (g *github) edit(w http.ResponseWriter, r *http.Request) {
	var release struct {
		Draft bool `json:"draft"`
	}
	if err := json.NewDecoder(r.Body).Decode(&release); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if !release.Draft && g.public == nil {
		g.public = maps.Clone(g.uploaded)
	}
	fmt.Fprint(w, `{"id": 1}`)
}

func (g *github) upload(w http.ResponseWriter, r *http.Request) {
	content, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.uploaded[r.URL.Query().Get("name")] = content
	fmt.Fprint(w, `{}`)
}
