package spell

import "strings"

// Rule is one way in which katakana renders some Latin letters.
type Rule struct {
	Letters, Sound string
	Cost           int  // 0 for a usual rendering, up to 2 for a rare one
	Vowel          bool // it renders a vowel
	Name           bool // it spells out a letter
}

// renderings lists, for some letters, their sounds (see AppendSound). Each ?
// makes a sound rarer. English comes first, but the plain vowels also serve
// romaji and most European names.
const renderings = `
a:a,e-,ei,e?,o?,ea?,i?? e:e,i?,??,a??,o?? i:i,ai,a??,e??,y? o:o,ou,a?,u?? u:u,a,yu,o??,w?,?? y:i,ai,y
ae:i-?,e? ai:e-,e?,ei ay:e-,e,ei au:o-,o? aw:o-,o?,ou ee:i-,i? ea:i-,e,i?,ei? ei:e-,i? ey:i-,i?,e-,e?,ei eu:yu ew:yu,u
ie:i-,i?,ai oa:o-,o?,ou oe:o- oo:u,a?? ou:au,a?,u?,o? ow:au,o-,o? ue:u,yu ui:u?,i? igh:ai eigh:ei,e- eau:yu,o-
ar:a-,a?,o-? er:a-,a?,ya? ir:a-,a? ur:a-,a? or:o-,o?,a-? our:o-,ua,awa,a-?,oa oar:o- oor:oa ear:a-,ia,iya,ea
air:ea are:ea ire:aia,aiya ore:oa,o- ure:yua,a- eer:ia iro:aia? el:ru en:n? al:a-?,o-? ia:ya? io:yo? yr:a- yi:ai ing:???
be:b ce:s,se de:d fe:f ge:j ke:k le:r me:m ne:n pe:p se:s,z te:t ve:b ze:z ci:Si,C? cy:Si,sai gi:j?
b:b,p?? bb:b c:k,s?,S?,C?? cc:k,C?,kus,kuS ch:C,k?,S? ck:k d:d,j?,z??,t?? dd:d dg:j dj:j? ds:z f:f,h? ff:f,h? g:g,j,k?? gg:g
gh:?,f?,g? gn:n?,ny? h:h,f?,? j:j,h??,y?? k:k,g?? kk:k kn:n? l:r,?? ll:r,y?? m:m,n? mm:m,nm mb:m? n:n,??? nn:n ng:n?
p:p,b?? pp:p ph:f,h q:k qu:k? que:k r:r,a?,?? rr:r s:s,S,z?,j?,?? ss:s,S sh:S sc:s?,S? sch:S t:t,C?,T?,d??,??? tt:t
tch:C ts:T tz:T tw:Tu th:s,S,z?,t? tion:Son sion:Son,jon ture:Ca v:b w:w,u,b?? wh:w,how x:kus,kis,kuS,kiS,z??,guz?
of:ob the:za other:aza- xx:kus z:z,j,T? zz:z,T`

// letterNames lists how letters and digits are spelled out.
const letterNames = `
a:e-,ei b:bi- c:Si- d:di-,de-,di? e:i- f:efu g:ji- h:eiCi,eCi i:ai j:je-,jei k:ke-,kei l:eru m:emu n:enu o:o- p:pi-
q:kyu- r:a-ru s:esu t:ti-,te-,ti? u:yu- v:bui,bi- w:daburyu,daburu x:ekusu y:wai z:zeto,zi-
0:zero 1:wan 2:Tu-,tu- 3:suri- 4:fo-,foa 5:faibu 6:Sikusu 7:sebun 8:eito 9:nain 10:ten`

// Rules holds the rules under the first byte of each of their sides.
type Rules struct {
	ByLetter, BySound [128][]Rule
	Mute              []Rule // those without a sound
}

// NewRules returns the rules by which katakana spells Latin words and letters.
func NewRules() *Rules {
	rules := new(Rules)
	rules.add(renderings, false)
	rules.add(letterNames, true)
	return rules
}

func (rules *Rules) add(table string, names bool) {
	for field := range strings.FieldsSeq(table) {
		letters, sounds, _ := strings.Cut(field, ":")
		for marked := range strings.SplitSeq(sounds, ",") {
			sound := strings.TrimRight(marked, "?")
			rule := Rule{letters, sound, len(marked) - len(sound), !names && strings.ContainsAny(sound, "aiueo") && strings.ContainsAny(letters, "aiueoy"), names}
			rules.ByLetter[letters[0]] = append(rules.ByLetter[letters[0]], rule)
			if sound == "" {
				rules.Mute = append(rules.Mute, rule)
			} else {
				rules.BySound[sound[0]] = append(rules.BySound[sound[0]], rule)
			}
		}
	}
}
