package plugins

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// verify returns an error unless a given checksum is that of the program or of a file among its arguments.
func verify(config Config, program string) error {
	if config.SHA256 == "" {
		return nil
	}
	var found strings.Builder
	for _, path := range append([]string{program}, config.Command[1:]...) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(config.Dir, path)
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		sum, err := checksum(path)
		if err != nil || strings.EqualFold(sum, config.SHA256) {
			return err
		}
		fmt.Fprintf(&found, "\n  %s  %s", sum, path)
	}
	return fmt.Errorf("no file of its command has the sha256 %s, so it was not started; they have:%s", config.SHA256, found.String())
}

func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
