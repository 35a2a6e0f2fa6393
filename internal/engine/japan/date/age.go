package date

import (
	"strconv"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// Age is how old somebody is on a given day.
type Age struct {
	// Span counts from the day of birth. Its Years are the everyday age (満年齢).
	Span
	// Kazoe is 1 at birth and goes up on each January 1.
	Kazoe int
	// LastBirthday may be the given day, or the day of birth. For somebody born
	// on February 29, a birthday in a common year is March 1. In law, an age is
	// reached as the day before the birthday ends.
	LastBirthday, NextBirthday Date
}

// AgeOn returns the age on a day that is not before the birth.
func AgeOn(birth, on Date) Age {
	// The day of birth counts, so this is a Civil Code period that follows its eve.
	span := Between(birth-1, on-1, CivilCode)
	return Age{
		Span:         span,
		Kazoe:        on.Year() - birth.Year() + 1,
		LastBirthday: birth.anniversary(12 * span.Years),
		NextBirthday: birth.anniversary(12 * (span.Years + 1)),
	}
}

// SchoolEntry returns the April 1 on which a child starts elementary school:
// the first one after the day on which the law says age 6 is reached.
func SchoolEntry(birth Date) Date {
	reachesSix := birth.anniversary(12*6) - 1
	return Of(reachesSix.FiscalYear()+1, time.April, 1)
}

// SchoolGrade names the year group on a day, from kindergarten to high school.
// It is empty outside those years.
func SchoolGrade(birth, on Date) bilingual.Text {
	switch grade := on.FiscalYear() - SchoolEntry(birth).Year() + 1; {
	case grade < -2 || grade > 12:
		return bilingual.Text{}
	case grade <= 0:
		class := [...]string{"年少", "年中", "年長"}[grade+2]
		return bilingual.Text{EN: "kindergarten, year " + strconv.Itoa(grade+3) + " (" + class + ")", JA: class}
	case grade <= 6:
		return bilingual.Sprintf("elementary school, year %d (小学%[1]d年)", "小学%d年", grade)
	case grade <= 9:
		return bilingual.Sprintf("junior high school, year %d (中学%[1]d年)", "中学%d年", grade-6)
	default:
		return bilingual.Sprintf("high school, year %d (高校%[1]d年)", "高校%d年", grade-9)
	}
}

// Eto is a year's place in the cycle of sixty.
type Eto struct {
	Name, Reading string
	Animal        bilingual.Text
}

// EtoOf returns the eto of a Western year, which changes on January 1.
func EtoOf(year int) Eto {
	stem := [...]struct{ kanji, reading string }{
		{"甲", "きのえ"}, {"乙", "きのと"}, {"丙", "ひのえ"}, {"丁", "ひのと"}, {"戊", "つちのえ"},
		{"己", "つちのと"}, {"庚", "かのえ"}, {"辛", "かのと"}, {"壬", "みずのえ"}, {"癸", "みずのと"},
	}[(year-4)%10]
	branch := [...]struct{ kanji, reading, animal string }{
		{"子", "ね", "Rat"}, {"丑", "うし", "Ox"}, {"寅", "とら", "Tiger"}, {"卯", "う", "Rabbit"},
		{"辰", "たつ", "Dragon"}, {"巳", "み", "Snake"}, {"午", "うま", "Horse"}, {"未", "ひつじ", "Sheep"},
		{"申", "さる", "Monkey"}, {"酉", "とり", "Rooster"}, {"戌", "いぬ", "Dog"}, {"亥", "い", "Boar"},
	}[(year-4)%12]
	return Eto{stem.kanji + branch.kanji, stem.reading + branch.reading, bilingual.Text{EN: branch.animal, JA: branch.kanji + "年"}}
}
