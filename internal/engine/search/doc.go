// Package search finds the items of a catalog that a customer meant, however the
// customer spelled them.
//
// A query passes through five stages, each a package that imports only earlier ones:
//
//	index   Source -> Tables          once for each catalog; the only user of the dictionary
//	parse   text -> Sentence          which characters are names, and which are grammar
//	match   Sentence -> Found         the catalog's terms in the query, spelled or guessed
//	judge   Found, item -> Evidence   and the Rule that makes it a match or a suggestion
//	rank    Found -> Outcome          which items to judge, and in what order to list them
//
// searcher.go is the whole pipeline. Around it, plan.go first has package condition
// read the filters and the conditions of the sentence, and last has package filter
// narrow, sort and page what the words found.
//
// Packages spell, trie, flat and top know nothing of items, and can serve any other text.
//
// # Glossary
//
//	term        a word of the catalog, a part of one, an alias or a number
//	spelling    one way to write a term
//	hit         a term found at some characters of the query
//	method      how a hit was found: as written, by its reading, as a typo
//	guess       a method that may well be wrong
//	need        what else must be found before a slight hit counts
//	occurrence  a place where an item has a term
//	unit        a stretch of a name that can name a thing by itself
//	link        a hit together with an occurrence of its term
//	stretch     links that follow each other in the query and the name alike
//	anchored    having a link that can find the item by itself
//	weight      how much some characters tell: a kanji more than a letter
//	fit         how much of a name the links give, and in which place
//	leftovers   the words of the query that name something and have no link
//	label       a whole value of a shown column
//	short list  a catalog whose names all fit in one reply
//	group       the items that explain the same words equally surely
package search
