//go:build !unix

package catalog

func changeTime(string) int64 { return 0 }
