package spell

import "github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"

func commonKanji(r rune) rune { return text.CommonKanji(r) }
