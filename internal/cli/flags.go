package cli

import "errors"

// onceFlag is a flag that decides what is checked. A second value would replace
// the first in silence, and an empty one is a shell variable that was never set.
type onceFlag string

func (f *onceFlag) Set(text string) error {
	switch {
	case *f != "":
		return errors.New("it takes one value, and is given twice")
	case text == "":
		return errors.New("give it a value, or leave it out")
	}
	*f = onceFlag(text)
	return nil
}

func (f *onceFlag) String() string { return string(*f) }

func (*onceFlag) Type() string { return "string" }
