package provider

import (
	"crypto/sha256"
	"sync"

	"github.com/planproof/terraform-provider-planproof/internal/check"
	"github.com/planproof/terraform-provider-planproof/internal/snapshot"
)

// modelCache reads each model once, however many claims are made about it.
type modelCache struct {
	mu     sync.Mutex
	models map[[sha256.Size]byte]*cachedModel
}

type cachedModel struct {
	mu    sync.Mutex
	model *check.Model
}

// with calls use with the model. Terraform asks in parallel, and a model answers
// one question at a time.
func (c *modelCache) with(encoded string, use func(*check.Model)) error {
	key := sha256.Sum256([]byte(encoded))
	c.mu.Lock()
	if c.models == nil {
		c.models = map[[sha256.Size]byte]*cachedModel{}
	}
	if c.models[key] == nil {
		c.models[key] = &cachedModel{}
	}
	entry := c.models[key]
	c.mu.Unlock()

	entry.mu.Lock()
	defer entry.mu.Unlock()
	if entry.model == nil {
		s, err := snapshot.Decode(encoded)
		if err != nil {
			return err
		}
		if entry.model, err = s.Open(); err != nil {
			return err
		}
	}
	use(entry.model)
	return nil
}
