package main

import (
	"errors"
	"os"
	"path"
	"path/filepath"

	"github.com/google/pprof/profile"
)

// mergeProfiles writes the workers' CPU profiles as one, without the folders of the machine that made them.
func (b *bench) mergeProfiles() error {
	names, _ := filepath.Glob(b.path("*.pprof"))
	profiles := make([]*profile.Profile, len(names))
	for i, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if profiles[i], err = profile.ParseData(data); err != nil {
			return err
		}
		for _, function := range profiles[i].Function {
			function.Filename = path.Base(function.Filename)
		}
		for _, mapping := range profiles[i].Mapping {
			mapping.File = path.Base(mapping.File)
		}
	}
	merged, err := profile.Merge(profiles)
	if err != nil {
		return err
	}
	file, err := os.Create(b.profile)
	if err != nil {
		return err
	}
	return errors.Join(merged.Write(file), file.Close())
}
