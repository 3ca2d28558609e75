"""A report as JUnit XML, which CI systems show as tests."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from flows.evaluation.results import CaseResult, Report

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def faults_of(case: CaseResult) -> Iterator[str]:
    yield from dict.fromkeys(attempt.error for attempt in case.attempts if attempt.error)
    for check in case.checks:
        if not check.passed:
            by = ", judged by a model" if check.judged else ""
            yield f"{check.type} {check.score:.2f}{by}: {' '.join(check.reason.split())}"


def as_junit(name: str, report: Report) -> str:
    root = Element("testsuites")
    failures = sum(not case.passed for case in report.cases)
    suite = SubElement(root, "testsuite", name=name, tests=str(len(report.cases)), failures=str(failures), errors="0")
    for case in report.cases:
        seconds = sum(attempt.seconds for attempt in case.attempts)
        test = SubElement(suite, "testcase", name=case.name, classname=name, time=f"{seconds:.3f}")
        if faults := list(faults_of(case)):
            SubElement(test, "failure", message=faults[0]).text = "\n".join(faults)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_NOT_XML.sub("", tostring(root, "unicode"))}\n'
