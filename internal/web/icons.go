package web

import (
	"fmt"
	"html/template"
)

// icon returns a line drawing in the colour and size of the text around it.
func icon(name string) (template.HTML, error) {
	const ring = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z"
	var lines template.HTML
	switch name {
	case "alert":
		lines = "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.1"
	case "arrow":
		lines = "M5 12h14M13 6l6 6-6 6"
	case "back":
		lines = "M15 6l-6 6 6 6"
	case "calculator":
		lines = "M5 3h14v18H5zM8.5 7.5h7M8.5 12.5v.1M12 12.5v.1M15.5 12.5v.1M8.5 16.5v.1M12 16.5v.1M15.5 16.5v.1"
	case "calendar":
		lines = "M4 6h16v14H4zM4 10.5h16M8.5 3.5v4M15.5 3.5v4"
	case "chart":
		lines = "M4 20h16M7 16v-4M12 16V5M17 16V9"
	case "chat":
		lines = "M4 5h16v11H10l-4 4v-4H4zM8.5 10.5h7"
	case "check":
		lines = "M5 12.5l4.5 4.5L19 7.5"
	case "copy":
		lines = "M9 9h11v11H9zM5 15H4V4h11v1"
	case "download":
		lines = "M12 4v11M7 10l5 5 5-5M4 20h16"
	case "file":
		lines = "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h4"
	case "inbox":
		lines = "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5"
	case "info":
		lines = ring + "M12 11v5.5M12 7.7v.1"
	case "lock":
		lines = "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3"
	case "mail":
		lines = "M3 5h18v14H3zM3 7l9 6 9-6"
	case "next":
		lines = "M9 6l6 6-6 6"
	case "pause":
		lines = "M9 5v14M15 5v14"
	case "phone":
		lines = "M4 4h4.5L10 8.5l-2 2a12 12 0 0 0 5.5 5.5l2-2 4.5 1.5V20C11 20 4 13 4 4z"
	case "search":
		lines = "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5l5 5"
	case "tag":
		lines = "M4 4h8l9 9-8 8-9-9zM8.5 8.5v.1"
	case "tool":
		lines = "M4 7h9M17 7h3M15 4.5v5M4 17h3M11 17h9M9 14.5v5"
	case "undo":
		lines = "M8 5 4 9l4 4M4 9h10.5a5 5 0 0 1 0 10H10"
	case "user":
		lines = "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5c.5-3.5 3.5-5.5 7.5-5.5s7 2 7.5 5.5"
	case "upload":
		lines = "M12 15V4M7 9l5-5 5 5M4 20h16"
	default:
		return "", fmt.Errorf("there is no icon %q", name)
	}
	return `<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="` + lines + `"/></svg>`, nil
}
