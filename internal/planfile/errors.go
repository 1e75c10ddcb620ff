package planfile

import (
	"fmt"
	"strings"
)

const passJSON = "or pass the output of `terraform show -json` instead"

// NotPlanError is for a file that is no saved plan, or no longer a whole one.
type NotPlanError struct {
	Path  string
	Cause string
}

func (e *NotPlanError) Error() string {
	return fmt.Sprintf("%s is not a usable saved plan: %s; copy it again in binary mode, or make a new one with `terraform plan -out FILE`", e.Path, e.Cause)
}

// NoTerraformError says that there is no program to open a saved plan with.
type NoTerraformError struct {
	Path  string
	Given string // what the user named, if anything
	Err   error  // why Given does not serve
}

func (e *NoTerraformError) Error() string {
	cause := "neither terraform nor tofu is on PATH"
	if e.Given != "" {
		cause = fmt.Sprintf("%s does not run as Terraform (%v)", e.Given, e.Err)
	}
	return fmt.Sprintf("%s is a saved plan, which only Terraform can open, and %s; name the program with --terraform PATH, %s", e.Path, cause, passJSON)
}

func (e *NoTerraformError) Unwrap() error { return e.Err }

// VersionError says that the plan was written by another release. A plan does not record whether that
// was a release of Terraform or of OpenTofu.
type VersionError struct {
	Path      string
	WrittenBy string // empty if the format is too far off to tell
	Terraform string // the program that was tried
	Version   string // its version
}

func (e *VersionError) Error() string {
	writer := "another version"
	if e.WrittenBy != "" {
		writer = "version " + e.WrittenBy
	}
	return fmt.Sprintf("%s was written by %s of Terraform or OpenTofu, but %s is version %s, and a saved plan opens only with the one that wrote it; name that one with --terraform PATH, %s",
		e.Path, writer, e.Terraform, e.Version, passJSON)
}

// NotInitialisedError says that no candidate folder has the plan's providers installed.
type NotInitialisedError struct {
	Path string
	Dirs []string // the folders that were tried
}

func (e *NotInitialisedError) Error() string {
	return fmt.Sprintf("%s opens only in its initialised root module, and its providers are not installed in %s; run `terraform init` in the root module and run planproof from there, %s",
		e.Path, strings.Join(e.Dirs, " or "), passJSON)
}
