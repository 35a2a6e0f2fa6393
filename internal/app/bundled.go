package app

import "os"

// closeBundleFolders takes back the permissions that an FTP upload gives. Where
// the program runs as its owner, the web server then cannot read the folders.
func (s *Site) closeBundleFolders() {
	if !s.Config.Bundled() {
		return
	}
	for _, folder := range []string{s.Config.Dir, string(s.Config.State)} {
		if info, err := os.Stat(folder); err == nil && info.Mode().Perm()&0o077 != 0 {
			_ = os.Chmod(folder, 0o700) // refused where the program runs as another user
		}
	}
}
