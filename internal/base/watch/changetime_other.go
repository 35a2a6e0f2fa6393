//go:build !unix

package watch

func changeTime(string) int64 { return 0 }
