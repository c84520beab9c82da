package scenario

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes results as JUnit XML, with a suite for each file.
func WriteJUnit(w io.Writer, results []*Result) error {
	var report junitReport
	for _, result := range results {
		if len(report.Suites) == 0 || report.Suites[len(report.Suites)-1].Name != result.Pos.File {
			report.Suites = append(report.Suites, &junitSuite{Name: result.Pos.File})
		}
		suite, c := report.Suites[len(report.Suites)-1], junitCaseOf(result)
		suite.Cases = append(suite.Cases, c)
		suite.count(c)
		report.count(c)
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func junitCaseOf(r *Result) junitCase {
	c := junitCase{Name: r.String(), Class: r.Pos.File, File: r.Pos.File, Line: r.Pos.Line, Time: fmt.Sprintf("%.3f", r.Elapsed.Seconds())}
	if r.Invalid != nil {
		first, _, _ := strings.Cut(r.Invalid.Error(), "\n")
		c.Error = &junitProblem{first, r.Invalid.Error()}
	} else if err := r.Err(); err != nil {
		c.Failure = &junitProblem{fmt.Sprintf("expected: %s; actual: %s", r.Failures[0].Expected, r.Failures[0].Actual), err.Error()}
	}
	return c
}

func (counts *junitCounts) count(c junitCase) {
	counts.Tests++
	if c.Failure != nil {
		counts.Failures++
	}
	if c.Error != nil {
		counts.Errors++
	}
}
