package judge

import "github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"

// contradictionRules refuse an item when the words that it leaves over show the
// query to be about something else.
func contradictionRules() []Rule {
	return []Rule{
		refuse("a guess among other words", "ハヤプサ号の模型", "ハヤブサ", func(f *facts) bool {
			near := &f.rest.AtName
			inCompound := near.Head > 0 || near.Glued > 0
			weak := f.Fit < AsHead || f.Weight < hit.LongName && f.Conditions == 0
			return f.guessed && (inCompound || weak || near.Near > f.Weight)
		}),
		refuse("another maker's", "ホンダの竹", "竹", func(f *facts) bool {
			weak := f.Weight < hit.FairName || f.guessed || f.rest.AtName.Glued > 0
			return f.rest.Conflict && weak
		}),
		refuse("the compound ends in another word", "自転車保険会社", "自転車", func(f *facts) bool {
			head := 2 * f.rest.AtName.Head
			return f.Weight < head || f.Weight == head && f.Fit < AsLead
		}),
		refuse("the lesser part of a compound", "ゴーヤラーメン", "豚骨ラーメン", func(f *facts) bool {
			near := &f.rest.AtName
			endsLoanword := near.inLoanword && (!f.kind || f.Weight == near.Glued)
			return f.Fit < AsLead && (f.Weight < near.Glued || endsLoanword)
		}),
	}
}

// nameRules accept an item when the query gives enough of its name to outweigh the words left over.
func nameRules() []Rule {
	near := func(f *facts) int { return f.rest.AtName.Near }
	isKind := func(f *facts) bool {
		alone := f.rest.AtName.Head+f.rest.AtName.Glued == 0 && !f.rest.foreign
		return f.Fit >= AsHead && f.kind && alone && (f.Weight >= hit.ShortName || near(f) == 0)
	}
	return []Rule{
		accept("the leading word of the name", "ジョルノ 後期型", "ジョルノ", func(f *facts) bool { return f.Fit >= AsLead }),
		accept("a brand in a phrase of its own", "娘のGardenを手放す", "Garden Chair", func(f *facts) bool {
			return near(f) == 0 && f.brand && f.Weight >= hit.FairName && !f.rest.foreign
		}),
		accept("a kind of thing", "リコーダー 木製", "アルトリコーダー", isKind),
		accept("a later word of the name", "RALLY 後期", "CRF250 RALLY", func(f *facts) bool {
			return f.Fit == AsUnit && (f.Weight >= max(near(f), hit.ShortName) || f.kind && near(f) == 0)
		}),
		accept("the head of a compound", "乾燥機 大容量", "食器洗い乾燥機", func(f *facts) bool {
			standsAlone := !f.rest.AtName.owned && f.rest.AtName.Glued == 0 && f.Weight >= hit.FairName
			return f.Fit == AsHead && f.Weight >= near(f) && (f.kind || standsAlone)
		}),
		accept("a long qualifier", "実家でクリスマスを祝う", "クリスマスローズ", func(f *facts) bool {
			return f.Fit < AsHead && f.Weight >= max(2*near(f), hit.AmpleName) && !f.rest.AtName.owned
		}),
		refuse("too little of the name", "電動の鉛筆削り", "電動自転車", otherwise),
	}
}
