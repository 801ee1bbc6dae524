package cuda

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spectrum/spectrum/internal/dynlib"
)

// oldestCUDA is the first version whose NVRTC has the calls that we make (11.2).
const oldestCUDA = 11

// nvrtcPaths lists where NVRTC may be, from CUDA version major downwards: first
// the files that exist in the usual folders, then bare names for the system's
// own search. It also reports whether there is such a file.
func nvrtcPaths(major int) (paths []string, onDisk bool) {
	var names []string
	folders := libraryFolders()
	for version := major; version >= oldestCUDA; version-- {
		name := nvrtcName(version)
		names = append(names, name)
		for _, folder := range folders {
			path := filepath.Join(folder, name)
			if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
				paths = append(paths, path)
			}
		}
	}
	return slices.Concat(paths, names), len(paths) > 0
}

func nvrtcName(version int) string {
	switch {
	case runtime.GOOS == "windows" && version == 11:
		return "nvrtc64_112_0.dll"
	case runtime.GOOS == "windows":
		return fmt.Sprintf("nvrtc64_%d0_0.dll", version)
	case version == 11:
		return "libnvrtc.so.11.2"
	}
	return fmt.Sprint("libnvrtc.so.", version)
}

// libraryFolders lists the library folders of toolkits, conda environments and
// Python's nvidia packages, the user's own choices first.
func libraryFolders() []string {
	searchPath, toolkits := "LD_LIBRARY_PATH", []string{"/usr/local/cuda*", "/opt/cuda", "/usr"}
	inside := []string{"lib64", "lib", "lib/*-linux-gnu", "lib/python3*/site-packages/nvidia/cu*/lib"}
	if runtime.GOOS == "windows" {
		searchPath, toolkits = "PATH", []string{filepath.Join(os.Getenv("ProgramFiles"), "NVIDIA GPU Computing Toolkit", "CUDA", "v*")}
		inside = []string{"bin", "bin/x64", "Library/bin", "Lib/site-packages/nvidia/cu*/bin", "Lib/site-packages/nvidia/cu*/bin/*"}
	}
	var roots []string
	for _, variable := range []string{"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX", "VIRTUAL_ENV"} {
		if root := os.Getenv(variable); root != "" {
			roots = append(roots, root)
		}
	}
	folders := filepath.SplitList(os.Getenv(searchPath))
	for _, root := range append(roots, toolkits...) {
		for _, pattern := range inside {
			matches, _ := filepath.Glob(filepath.Join(root, pattern)) // a bad pattern matches nothing
			folders = append(folders, matches...)
		}
	}
	return folders
}

// loadBuiltins loads the companion that lies beside an NVRTC. NVRTC asks for it by
// its bare name, which works outside the system's search path only once it is loaded.
func loadBuiltins(nvrtc string) {
	if !filepath.IsAbs(nvrtc) {
		return
	}
	pattern := "libnvrtc-builtins.so.*"
	if runtime.GOOS == "windows" {
		pattern = "nvrtc-builtins64_*.dll"
	}
	matches, _ := filepath.Glob(filepath.Join(filepath.Dir(nvrtc), pattern))
	for _, path := range matches {
		_ = dynlib.Load([]string{path}, "", &struct{}{}) // NVRTC's log tells if it is missed
	}
}
